#pragma once

#include <optional>
#include <vt/rejected.hpp>

namespace vt::test {

// Why `call` was rejected, if it was.
template <class Call>
std::optional<Reason> reason_of(Call call) {
  try {
    call();
  } catch (const Rejected& rejected) {
    return rejected.reason();
  }
  return std::nullopt;
}

}  // namespace vt::test
