#include "scan/skim/cursor.hpp"

namespace vt::scan {

namespace tok = clang::tok;

Cursor::Cursor(Tokens tokens) : tokens_(tokens), after_(tokens.size()) {
  std::vector<Position> open;
  for (Position at = 0; at < size(); ++at) {
    after_[at] = at + 1;
    if (tokens[at].isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) {
      open.push_back(at);
    } else if (ends_scope(at) && !open.empty()) {
      after_[open.back()] = at + 1;
      open.pop_back();
    }
  }
}

bool Cursor::ends_scope(Position at) const {
  return at >= size() || tokens_[at].isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
}

std::optional<Position> Cursor::after_angles(Position at) const {
  int depth = 1;
  for (++at; !ends_scope(at) && kind(at) != tok::semi; at = after_group(at)) {
    if (kind(at) == tok::less) {
      const bool is_comparison = tokens_[at - 1].isLiteral() || ends_scope(at - 1);
      depth += is_comparison ? 0 : 1;
    } else if (kind(at) == tok::greater) {
      depth -= 1;
    } else if (kind(at) == tok::greatergreater) {
      depth -= 2;
    }
    if (depth <= 0) {
      return at + 1;
    }
  }
  return std::nullopt;
}

Position Cursor::after_constraint(Position at) const {
  do {
    at = after_primary(at + 1);
  } while (kind(at) == tok::ampamp || kind(at) == tok::pipepipe);
  return at;
}

Position Cursor::after_primary(Position at) const {
  if (kind(at) == tok::kw_requires) {
    return after_group(kind(at + 1) == tok::l_paren ? after_group(at + 1) : at + 1);
  }
  if (kind(at) != tok::identifier && kind(at) != tok::coloncolon) {
    // A keyword before parentheses is one of the compiler's traits.
    const bool is_trait = kind(at) != tok::l_paren && kind(at + 1) == tok::l_paren;
    return after_group(is_trait ? at + 1 : at);
  }
  do {
    while (kind(at) == tok::coloncolon || kind(at) == tok::kw_template) {
      ++at;
    }
    at = after_group(at);
    if (kind(at) == tok::less) {
      at = after_angles(at).value_or(at);
    }
  } while (kind(at) == tok::coloncolon);
  return at;
}

Position Cursor::after_body(Position at) const {
  // The braces of a member's initialiser follow its name. Those of the body follow no name.
  const auto follows_name = [&] {
    return tokens_[at - 1].isOneOf(tok::identifier, tok::greater, tok::greatergreater);
  };
  const Position start = at;
  while (!ends_scope(at) && (kind(at) != tok::l_brace || (at != start && follows_name()))) {
    at = after_group(at);
  }
  if (ends_scope(at)) {
    return at;
  }
  at = after_group(at);
  while (kind(at) == tok::kw_catch) {
    at = after_group(after_group(at + 1));
  }
  return at;
}

}  // namespace vt::scan
