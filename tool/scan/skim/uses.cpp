#include "scan/skim/uses.hpp"

namespace vt::scan {

namespace tok = clang::tok;

Uses::Uses(const Cursor& tokens, const std::vector<Outlined>& declarations,
           clang::IdentifierTable& identifiers)
    : tokens_(tokens), identifiers_(identifiers) {
  for (const Outlined& declaration : declarations) {
    if (declaration.tag != nullptr) {
      classes_.insert(declaration.tag);
    }
  }
  for (const Outlined& declaration : declarations) {
    if (!declaration.is_function && declaration.qualifier == nullptr && !declaration.is_friend &&
        !declaration.names.empty() && declaration.names.back() != declaration.tag) {
      classes_.erase(declaration.names.back());
    }
  }
  // What the language uses unasked, and what marks an awaitable.
  add_words({"operator", "initializer_list", "await_ready", "promise_type"});
}

void Uses::add_name(Name name) {
  if (used_.insert(name).second) {
    fresh_.push_back(name);
  }
}

void Uses::add_words(std::initializer_list<const char*> words) {
  for (const char* word : words) {
    add_name(&identifiers_.get(word));
  }
}

void Uses::add(TokenRange range) {
  for (Position at = range.begin; at < range.end; ++at) {
    const clang::Token& token = tokens_[at];
    if (token.is(tok::kw_for)) {
      add_words({"begin", "end"});
    } else if (token.is(tok::kw_typeid)) {
      add_words({"type_info"});
    } else if (token.isOneOf(tok::kw_co_await, tok::kw_co_return, tok::kw_co_yield)) {
      add_words({"coroutine_traits", "coroutine_handle", "address", "from_address", "nothrow",
                 "get_return_object", "get_return_object_on_allocation_failure", "initial_suspend",
                 "final_suspend", "unhandled_exception", "return_value", "return_void",
                 "yield_value", "await_transform", "await_suspend", "await_resume"});
    } else if (token.is(tok::spaceship)) {
      add_words({"partial_ordering", "weak_ordering", "strong_ordering", "equal", "equivalent",
                 "less", "greater", "unordered"});
    } else if (token.is(tok::l_square) && at > 0 &&
               tokens_[at - 1].isOneOf(tok::kw_auto, tok::amp, tok::ampamp)) {
      add_words({"get", "tuple_element", "tuple_size", "type", "value"});
    } else if (!token.isAnnotation() && token.getIdentifierInfo() != nullptr) {
      add_name(token.getIdentifierInfo());
    }
  }
}

void Uses::insist_on(Name name) {
  insisted_.insert(name);
}

llvm::SmallVector<Name, 1> Uses::awaited_by(const Outlined& declaration) const {
  if (llvm::none_of(declaration.names, [&](Name name) { return used_.contains(name); })) {
    return declaration.names;
  }
  const Name unused = unused_class_of(declaration);
  if (unused == nullptr || insisted_.contains(declaration.names.back())) {
    return {};
  }
  return {unused};
}

bool Uses::is_unused_class(Name name) const {
  return classes_.contains(name) && !used_.contains(name);
}

// No expression has a type that nothing names. So its members, and the specialisations, operators
// and function templates that take it, are never chosen. Were they kept, `hash`, `swap` and `==`
// would each call for every container.
Name Uses::unused_class_of(const Outlined& declaration) const {
  if (is_unused_class(declaration.qualifier)) {
    return declaration.qualifier;
  }
  const bool is_operator =
      declaration.name_at && tokens_.kind(*declaration.name_at) == tok::kw_operator;
  const bool is_in_class = declaration.is_member || declaration.is_friend;
  if (declaration.arguments.empty() || (declaration.is_function && is_in_class) ||
      (declaration.header.empty() && !is_operator)) {
    return nullptr;
  }
  const auto is_template_parameter = [&](Name name) {
    for (Position at = declaration.header.begin; at < declaration.header.end; ++at) {
      if (tokens_[at].is(tok::identifier) && tokens_[at].getIdentifierInfo() == name) {
        return true;
      }
    }
    return false;
  };
  // Only the outermost type of an argument counts: one further in may be a trait.
  bool is_in_default = false;
  for (Position at = declaration.arguments.begin + 1; at < declaration.arguments.end - 1;) {
    const clang::Token& token = tokens_[at];
    is_in_default = token.is(tok::equal) || (is_in_default && token.isNot(tok::comma));
    at = tokens_.after_group(at);
    if (token.isNot(tok::identifier)) {
      continue;
    }
    if (tokens_.kind(at) == tok::less) {
      at = tokens_.after_angles(at).value_or(declaration.arguments.end - 1);
    }
    const bool is_type = tokens_.kind(at) != tok::coloncolon && tokens_.kind(at) != tok::l_paren &&
                         tokens_.kind(at) != tok::l_brace && !is_in_default;
    if (is_type && is_unused_class(token.getIdentifierInfo()) &&
        !is_template_parameter(token.getIdentifierInfo())) {
      return token.getIdentifierInfo();
    }
  }
  return nullptr;
}

}  // namespace vt::scan
