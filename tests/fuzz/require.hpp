#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace vt::test {

// libFuzzer keeps the input that made the program abort.
inline void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

void fuzz(std::string_view input);

}  // namespace vt::test
