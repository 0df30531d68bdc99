#include "scan/skim/declaration.hpp"

namespace vt::scan {
namespace {

namespace tok = clang::tok;
using Need = Outlined::Need;

// Whether parentheses after this token belong to it, and are no declarator's.
bool takes_parentheses(const clang::Token& token) {
  return token.isOneOf(tok::kw___attribute, tok::kw___declspec, tok::kw___underlying_type,
                       tok::kw_alignas, tok::kw_asm, tok::kw_decltype, tok::kw_explicit,
                       tok::kw_noexcept, tok::kw_static_assert, tok::kw_throw, tok::kw_typeof);
}

// Reads from left to right. The declared name is the last word before the parameters, the
// initialiser or the semicolon.
class Reader {
 public:
  Reader(const Cursor& tokens, Position start, bool is_in_class)
      : tokens_(tokens), start_(start), at_(start), is_in_class_(is_in_class) {}

  Outlined read() {
    const clang::Token& first = tokens_[start_];
    if (first.isAnnotation() || tokens_.ends_scope(start_)) {
      ++at_;
    } else if (first.isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private) &&
               tokens_.kind(start_ + 1) == tok::colon) {
      at_ += 2;
    } else {
      while (!is_done_ && !tokens_.ends_scope(at_)) {
        step();
      }
      conclude();
    }
    found_.tokens = {start_, at_};
    return std::move(found_);
  }

 private:
  void step() {
    const clang::Token& token = tokens_[at_];
    switch (token.getKind()) {
      case tok::identifier:
        return read_word();
      case tok::kw_operator:
        return read_operator();
      case tok::kw_template:
        return read_template();
      case tok::kw_requires:
        at_ = tokens_.after_constraint(at_);
        return;
      case tok::l_paren:
        return read_parentheses();
      case tok::l_brace:
        return found_.is_function ? read_body() : read_braces();
      case tok::colon:
      case tok::kw_try:
        if (found_.is_function) {
          return read_body();
        }
        is_named_ = true;
        break;
      case tok::equal:
        return read_initialiser();
      default:
        note(token);
    }
    at_ = tokens_.after_group(at_);
  }

  void note(const clang::Token& token) {
    switch (token.getKind()) {
      case tok::semi:
        is_done_ = true;
        break;
      case tok::comma:
        // Between base classes it is harmless. Between declarators, there are several names.
        is_unclear_ = is_unclear_ || !has_key_ || has_braces_ || !is_named_;
        break;
      case tok::kw_enum:
        is_enum_ = true;
        [[fallthrough]];
      case tok::kw_class:
      case tok::kw_struct:
      case tok::kw_union:
        has_key_ = true;
        break;
      case tok::kw_namespace:
        is_namespace_ = true;
        break;
      case tok::kw_friend:
        found_.is_friend = true;
        break;
      case tok::kw_static:
        found_.is_static = true;
        break;
      case tok::kw_typedef:
        is_alias_ = true;
        break;
      case tok::kw_using:
        is_alias_ = tokens_.kind(at_ + 2) == tok::equal;
        is_essential_ = tokens_.kind(at_ + 1) == tok::kw_enum;
        break;
      case tok::kw_virtual:
        is_essential_ = !has_key_;
        break;
      case tok::kw_static_assert:
        is_needless_ = true;
        break;
      case tok::kw_consteval:
      case tok::kw_constexpr:
        found_.is_constexpr = true;
        break;
      case tok::kw_auto:
      case tok::arrow:
        is_deduced_ = token.is(tok::kw_auto);
        break;
      default:
        is_unclear_ = is_unclear_ || token.isAnnotation() ||
                      token.isOneOf(tok::less, tok::greater, tok::greatergreater);
    }
  }

  void take_name() {
    const bool is_qualified =
        tokens_.kind(at_ - 1) == tok::coloncolon ||
        (tokens_.kind(at_ - 1) == tok::tilde && tokens_.kind(at_ - 2) == tok::coloncolon);
    found_.qualifier = is_qualified ? name() : nullptr;
    found_.name_at = at_;
    found_.arguments = {};
    words_after_key_ += has_key_ && !is_qualified ? 1 : 0;
  }

  Name name() const {
    return found_.name_at ? tokens_[*found_.name_at].getIdentifierInfo() : nullptr;
  }

  // The template arguments that start here, if any do.
  TokenRange read_angles() {
    const Position begin = at_;
    if (tokens_.kind(at_) == tok::less) {
      at_ = tokens_.after_angles(at_).value_or(at_);
    }
    return {begin, at_};
  }

  void read_word() {
    const bool is_name =
        !is_named_ && !(words_after_key_ == 1 && tokens_[at_].getIdentifierInfo()->isStr("final"));
    if (is_name) {
      take_name();
    }
    ++at_;
    const TokenRange arguments = read_angles();
    if (is_name) {
      found_.arguments = arguments;
      name_end_ = at_;
    }
  }

  void read_operator() {
    take_name();
    at_ = tokens_.after_group(at_ + 1);
    while (!tokens_.ends_scope(at_) && !tokens_[at_].isOneOf(tok::l_paren, tok::semi)) {
      at_ = tokens_.after_group(at_);
    }
    name_end_ = at_;
  }

  void read_template() {
    const bool is_disambiguator = tokens_.kind(at_ - 1) == tok::coloncolon;
    ++at_;
    if (tokens_.kind(at_) == tok::less) {
      found_.header = read_angles();
    } else if (!is_disambiguator) {
      is_needless_ = true;
    }
  }

  void read_parentheses() {
    const TokenRange group{at_, tokens_.after_group(at_)};
    at_ = group.end;
    if (group.begin > start_ && takes_parentheses(tokens_[group.begin - 1])) {
      is_deduced_ = is_deduced_ || tokens_.kind(group.begin + 1) == tok::kw_auto;
      return;
    }
    // As in `Result (*pointer)(int)`, whose name is in the first of two pairs.
    is_unclear_ = is_unclear_ || group.begin != name_end_ || tokens_.kind(at_) == tok::l_paren ||
                  (tokens_.kind(at_) == tok::l_square && tokens_.kind(at_ + 1) != tok::l_square);
    found_.is_function = true;
    found_.arguments = group;
    is_named_ = true;
  }

  void read_braces() {
    const TokenRange inside{at_ + 1, tokens_.after_group(at_) - 1};
    const bool is_scope = is_namespace_ || tokens_.kind(at_ - 1) == tok::string_literal;
    const bool is_type = has_key_ && !has_braces_ && words_after_key_ <= 1;
    at_ = tokens_.after_group(at_);
    has_braces_ = true;
    is_done_ = is_scope;
    is_essential_ = is_essential_ || is_scope;
    if (inside.begin < inside.end && (is_scope || (is_type && !is_enum_))) {
      found_.members = inside;
      found_.is_class = !is_scope;
    }
    if (!is_type) {
      return;
    }
    found_.tag = name();
    is_named_ = false;
    for (Position at = inside.begin; is_enum_ && at < inside.end; at = tokens_.after_group(at)) {
      if (tokens_[at].is(tok::identifier) && tokens_[at - 1].isOneOf(tok::l_brace, tok::comma)) {
        found_.names.push_back(tokens_[at].getIdentifierInfo());
      }
    }
  }

  void read_body() {
    found_.body = {at_, tokens_.after_body(at_)};
    at_ = found_.body.end;
    is_done_ = true;
  }

  void read_initialiser() {
    for (; !tokens_.ends_scope(at_) && tokens_.kind(at_) != tok::semi;
         at_ = tokens_.after_group(at_)) {
      is_unclear_ =
          is_unclear_ || (tokens_.kind(at_) == tok::comma && tokens_.kind(at_ + 2) == tok::equal);
    }
  }

  void conclude() {
    found_.is_member = is_in_class_ && !found_.is_friend;
    found_.needs_body = is_deduced_ || is_unclear_;
    if (has_key_ && !has_braces_ && words_after_key_ == 1 && !found_.is_function) {
      found_.tag = name();
    }
    if (found_.tag != nullptr && found_.tag != name()) {
      found_.names.push_back(found_.tag);
    }
    if (name() != nullptr) {
      found_.names.push_back(name());
    }
    const bool is_field = found_.is_member && !found_.is_function && !found_.is_static &&
                          !is_alias_ && (found_.tag == nullptr || found_.tag != name());
    if (is_needless_) {
      found_.need = Need::kNever;
    } else if (!is_unclear_ && !is_essential_ && !is_namespace_ && !is_field &&
               !found_.names.empty()) {
      found_.need = Need::kIfNamed;
    }
  }

  const Cursor& tokens_;
  const Position start_;
  Position at_;
  const bool is_in_class_;
  Outlined found_;

  std::optional<Position> name_end_;
  int words_after_key_ = 0;  // `struct Tag` has one, and `struct Tag variable` two.
  bool has_key_ = false;     // class, struct, union or enum.
  bool has_braces_ = false;
  bool is_named_ = false;  // No later word is the name.
  bool is_enum_ = false;
  bool is_namespace_ = false;
  bool is_alias_ = false;
  bool is_deduced_ = false;
  bool is_essential_ = false;
  bool is_needless_ = false;
  bool is_unclear_ = false;
  bool is_done_ = false;
};

}  // namespace

Outlined read_declaration(const Cursor& tokens, Position start, bool is_in_class) {
  return Reader(tokens, start, is_in_class).read();
}

}  // namespace vt::scan
