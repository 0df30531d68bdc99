// The names of the attributes, and the slips of the pen that are taken for them and refused. A
// compiler would only warn of those, and the function would have no limit.
#pragma once

#include <string>
#include <string_view>

namespace vt::model {

// In lower case, and with no underscores.
inline std::string simplified(std::string_view word) {
  std::string simple;
  for (const char letter : word) {
    if (letter != '_') {
      simple += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  return simple;
}

inline bool resembles_namespace(std::string_view word) {
  const std::string simple = simplified(word);
  return simple == "vt" || simple == "vtlimit";
}

// Whether the word is `name`, perhaps with the namespace joined on.
inline bool resembles(std::string_view word, std::string_view name) {
  const std::string simple = simplified(word);
  const std::string wanted = simplified(name);
  return simple == wanted || (simple.ends_with(wanted) &&
                              resembles_namespace(simple.substr(0, simple.size() - wanted.size())));
}

inline constexpr std::string_view kLimitName = "semaphore_limit";

}  // namespace vt::model
