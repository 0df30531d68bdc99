#include "scan/skim/outline.hpp"

#include "scan/skim/declaration.hpp"

namespace vt::scan {
namespace {

std::vector<Outlined> split(const Cursor& tokens) {
  std::vector<Outlined> all;
  std::size_t scope = Outlined::kNoParent;
  for (Position at = 0; at < tokens.size() || scope != Outlined::kNoParent;) {
    if (scope != Outlined::kNoParent && at >= all[scope].members.end) {
      all[scope].after = all.size();
      at = all[scope].tokens.end;
      scope = all[scope].parent;
      continue;
    }
    const bool is_in_class = scope != Outlined::kNoParent && all[scope].is_class;
    Outlined& declaration = all.emplace_back(read_declaration(tokens, at, is_in_class));
    declaration.parent = scope;
    declaration.after = all.size();
    at = declaration.tokens.end;
    if (!declaration.members.empty()) {
      at = declaration.members.begin;
      scope = all.size() - 1;
    }
  }
  return all;
}

NameSet classes_with_destructors(const Cursor& tokens, const std::vector<Outlined>& all) {
  NameSet classes;
  for (const Outlined& declaration : all) {
    if (declaration.is_member && !declaration.body.empty() && declaration.name_at &&
        tokens.kind(*declaration.name_at - 1) == clang::tok::tilde) {
      classes.insert(declaration.names.back());
    }
  }
  return classes;
}

}  // namespace

std::vector<Outlined> outline(const Cursor& tokens) {
  std::vector<Outlined> all = split(tokens);
  // Since C++20 all of std::string and std::vector is constexpr, yet hardly ever evaluated.
  const NameSet owners = classes_with_destructors(tokens, all);
  for (Outlined& declaration : all) {
    const Name owner = declaration.is_member ? all[declaration.parent].tag : declaration.qualifier;
    declaration.may_be_evaluated =
        declaration.is_constexpr && (declaration.is_static || !owners.contains(owner));
  }
  return all;
}

}  // namespace vt::scan
