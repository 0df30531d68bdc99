#include "scan/raw_text.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

namespace vt::scan {

bool RawPart::is_directive() const {
  return tokens.front().is(clang::tok::hash) && tokens.front().isAtStartOfLine();
}

llvm::StringRef RawPart::directive() const {
  return is_directive() && tokens.size() > 1 ? word_of(tokens[1]) : "";
}

std::vector<RawPart> lex_raw(const Unit& unit, clang::FileID file) {
  clang::Lexer lexer(file, unit.sources.getBufferOrFake(file), unit.sources,
                     unit.preprocessor.getLangOpts());
  std::vector<RawPart> parts;
  clang::Token token;
  for (lexer.LexFromRawLexer(token); token.isNot(clang::tok::eof); lexer.LexFromRawLexer(token)) {
    if (parts.empty() ||
        (token.isAtStartOfLine() && (token.is(clang::tok::hash) || parts.back().is_directive()))) {
      parts.emplace_back();
    }
    parts.back().tokens.push_back(token);
  }
  return parts;
}

model::Span span_of(const Unit& unit, Tokens tokens) {
  return {unit.sources.getFileOffset(tokens.front().getLocation()),
          unit.sources.getFileOffset(tokens.back().getLocation()) + tokens.back().getLength()};
}

bool contains_word(llvm::StringRef text, llvm::StringRef word) {
  for (std::size_t at = text.find(word); at != llvm::StringRef::npos;
       at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !clang::isAsciiIdentifierContinue(text[at - 1])) &&
        (end == text.size() || !clang::isAsciiIdentifierContinue(text[end]))) {
      return true;
    }
  }
  return false;
}

}  // namespace vt::scan
