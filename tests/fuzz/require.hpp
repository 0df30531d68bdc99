#pragma once

#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace vt::test {

// libFuzzer keeps the input that made the program abort.
inline void require(bool condition) {
  if (!condition) {
    std::abort();
  }
}

inline std::vector<std::string> split(std::string_view input, char separator) {
  std::vector<std::string> parts;
  std::istringstream text{std::string(input)};
  for (std::string part; std::getline(text, part, separator);) {
    parts.push_back(part);
  }
  return parts;
}

void fuzz(std::string_view input);

}  // namespace vt::test
