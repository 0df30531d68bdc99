#include "weave/literal.hpp"

#include <stdexcept>

namespace vt::weave {

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    // Two question marks could start a trigraph.
    if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?')) {
      literal += {'\\', letter};
    } else if (byte < ' ' || byte > '~') {
      literal += '\\';
      for (const int shift : {6, 3, 0}) {
        literal += static_cast<char>('0' + ((byte >> shift) & 7));
      }
    } else {
      literal += letter;
    }
  }
  return literal + '"';
}

std::string header_name(const std::string& path) {
  if (path.find_first_of("\"\n\r") != std::string::npos) {
    throw std::runtime_error("cannot include " + path + ": its path has a quote or a line break");
  }
  return '"' + path + '"';
}

}  // namespace vt::weave
