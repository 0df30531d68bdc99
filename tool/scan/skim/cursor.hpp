// Steps over the bracketed parts of preprocessed C++, knowing no names.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "scan/token_log.hpp"

namespace vt::scan {

using Position = std::uint32_t;

struct TokenRange {
  Position begin = 0;
  Position end = 0;

  bool empty() const { return begin == end; }
};

// Each `after_` function takes the position at which a part starts, and gives the one past its end.
class Cursor {
 public:
  explicit Cursor(Tokens tokens);

  Position size() const { return static_cast<Position>(tokens_.size()); }
  const clang::Token& operator[](Position at) const { return tokens_[at]; }

  // Outside the tokens there is only tok::eof.
  clang::tok::TokenKind kind(Position at) const {
    return at < size() ? tokens_[at].getKind() : clang::tok::eof;
  }

  // One token or, from an opening bracket, all up to its partner.
  Position after_group(Position at) const { return at < size() ? after_[at] : size(); }

  // A closing bracket, or the end of the unit.
  bool ends_scope(Position at) const;

  // From a '<'. No value if the declaration ends first, as when some '<' is a comparison.
  std::optional<Position> after_angles(Position at) const;

  // From the keyword of a requires-clause.
  Position after_constraint(Position at) const;

  // From the '{', ':' or `try` that starts a function's body.
  Position after_body(Position at) const;

 private:
  Position after_primary(Position at) const;

  Tokens tokens_;
  std::vector<Position> after_;
};

}  // namespace vt::scan
