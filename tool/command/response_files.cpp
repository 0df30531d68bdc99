#include "command/response_files.hpp"

#include <cctype>
#include <stdexcept>

#include "command/files.hpp"

namespace vt::command {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxResponseFileDepth = 32;

// GCC's rules: white space separates words, except inside quotes or after a backslash.
Words split_response_file(std::string_view text) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && std::isspace(static_cast<unsigned char>(letter)) != 0) {
      in_word = false;
      continue;
    }
    if (!in_word) {
      words.emplace_back();
      in_word = true;
    }
    if (letter == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else {
      words.back() += letter;
    }
  }
  return words;
}

void expand(const Words& words, const fs::path& directory, int depth, Words& expanded) {
  for (const std::string& word : words) {
    if (!word.starts_with('@') || !fs::is_regular_file(directory / word.substr(1))) {
      expanded.push_back(word);
    } else if (depth == kMaxResponseFileDepth) {
      throw std::runtime_error("the response file " + word.substr(1) + " includes itself");
    } else {
      expand(split_response_file(read_file(directory / word.substr(1))), directory, depth + 1,
             expanded);
    }
  }
}

}  // namespace

Words expand_response_files(const Words& words, const fs::path& directory) {
  Words expanded;
  expand(words, directory, 0, expanded);
  return expanded;
}

}  // namespace vt::command
