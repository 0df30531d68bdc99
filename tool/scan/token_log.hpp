// The tokens that the parser saw, after macro expansion, and the vt:: attributes among them.
//
// Clang drops an attribute that it does not know or finds misplaced, often with no more than a
// warning. This log is the independent list against which the AST is checked.
#pragma once

#include <clang/Lex/Token.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <string>
#include <vector>

namespace vt::scan {

using Tokens = llvm::ArrayRef<clang::Token>;

struct WrittenAttribute {
  llvm::StringRef name;            // Without its namespace.
  llvm::StringRef scope;           // Anything but "vt" is a slip of the pen.
  clang::SourceLocation location;  // Of the name.
  Tokens tokens;                   // From the namespace to the closing parenthesis.
  Tokens arguments;                // Between the parentheses.
  Tokens specifier;                // From [[ to ]], or the (( and )) of __attribute__.
  bool shares_specifier = false;   // With attributes that are not ours.
};

class TokenLog {
 public:
  void add(const clang::Token& token) {
    if (!token.isAnnotation()) {
      tokens_.push_back(token);
    }
  }

  // Call after the last token. Later calls do nothing.
  void find_attributes();

  const std::vector<WrittenAttribute>& attributes() const { return attributes_; }

  // The attribute whose name or last token is at `location`, or null.
  const WrittenAttribute* attribute_at(clang::SourceLocation location) const;

  // The tokens from the one at `first` to the end of the unit. Empty if none is there.
  Tokens from(clang::SourceLocation first) const;

  Tokens all() const { return tokens_; }

 private:
  std::vector<clang::Token> tokens_;
  std::vector<WrittenAttribute> attributes_;
  llvm::DenseMap<clang::SourceLocation, std::size_t> attribute_index_;
  bool is_searched_ = false;
};

// The text of an identifier or keyword, whether or not it was preprocessed. Otherwise empty.
llvm::StringRef word_of(const clang::Token& token);

// From the opening bracket that starts `tokens` to its partner, or to the end if it has none.
Tokens bracketed(Tokens tokens);

}  // namespace vt::scan
