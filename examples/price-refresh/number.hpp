#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace refresh {

// The value of `text`, if it is nothing but digits and fits.
inline std::optional<long long> whole_number(std::string_view text) {
  long long value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || stop != text.data() + text.size() || text.starts_with('-')) {
    return std::nullopt;
  }
  return value;
}

}  // namespace refresh
