// A rough reading of C++ text, with no preprocessing: enough to tell code from comments and
// strings.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vt::launch {

// Like string_view::find, which is slow for a long part that starts with a common letter.
std::size_t find_in(std::string_view text, std::string_view part, std::size_t from = 0);

struct Token {
  // A word, "::", "->" or one other character. A literal is only its first character, and any
  // directive but #define is only its '#'.
  std::string_view text;
  bool is_in_define = false;
  bool is_macro_argument = false;  // Directly in the parentheses after a word in capitals.
  bool is_in_attribute = false;    // Inside [[ ]], or the parentheses of __attribute__.

  bool is_word() const;
};

class Tokens {
 public:
  explicit Tokens(std::string_view text);
  Tokens(const Tokens&) = delete;

  std::size_t size() const { return tokens_.size(); }

  // Empty before the first token and after the last.
  Token operator[](std::size_t at) const { return at < tokens_.size() ? tokens_[at] : Token(); }

  // All that comes before a token, less line splices.
  std::string_view text_before(std::size_t at) const;

 private:
  void mark_attributes();

  std::string text_;
  std::vector<Token> tokens_;
};

}  // namespace vt::launch
