#include "launch/prefilter.hpp"

#include <cctype>

namespace vt::launch {
namespace {

bool is_word_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

}  // namespace

// Every attribute names the namespace, however it is spaced, misspelt or wrapped in macros, unless
// the namespace is what was forgotten.
bool may_hold_annotation(std::string_view text) {
  for (auto at = text.find("vt"); at != std::string_view::npos; at = text.find("vt", at + 1)) {
    const bool starts_word = at == 0 || !is_word_letter(text[at - 1]);
    const std::size_t next = text.find_first_not_of(" \t\r\n\\", at + 2);
    if (starts_word && next != std::string_view::npos && (text[next] == ':' || text[next] == '/')) {
      return true;
    }
  }
  return text.find("semaphore_limit") != std::string_view::npos;
}

}  // namespace vt::launch
