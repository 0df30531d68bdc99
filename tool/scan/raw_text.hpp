// A file's tokens before preprocessing: every branch, and the bodies of macros.
#pragma once

#include <vector>

#include "model/weaving.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

// A run of code, or one directive from its '#'.
struct RawPart {
  std::vector<clang::Token> tokens;

  bool is_directive() const;
  llvm::StringRef directive() const;  // Such as "include". Empty for code.
};

std::vector<RawPart> lex_raw(const Unit& unit, clang::FileID file);

// Where tokens of a file's own text are.
model::Span span_of(const Unit& unit, Tokens tokens);

// A quick test of whether a file is worth lexing.
bool contains_word(llvm::StringRef text, llvm::StringRef word);

}  // namespace vt::scan
