// The names that the selected declarations use, and which other declarations that calls for.
#pragma once

#include <utility>

#include "scan/skim/outline.hpp"

namespace vt::scan {

class Uses {
 public:
  Uses(const Cursor& tokens, const std::vector<Outlined>& declarations,
       clang::IdentifierTable& identifiers);

  void add(TokenRange range);

  // Calls for every declaration of the name, whatever its parameters.
  void insist_on(Name name);

  // Empty if the declaration is called for. Otherwise, it may be once one of these is used.
  llvm::SmallVector<Name, 1> awaited_by(const Outlined& declaration) const;

  // The names that have come into use since the last call.
  std::vector<Name> take_fresh() { return std::exchange(fresh_, {}); }

 private:
  void add_name(Name name);
  void add_words(std::initializer_list<const char*> words);
  bool is_unused_class(Name name) const;
  Name unused_class_of(const Outlined& declaration) const;

  const Cursor& tokens_;
  clang::IdentifierTable& identifiers_;
  NameSet used_;
  std::vector<Name> fresh_;
  NameSet insisted_;
  NameSet classes_;  // Names of classes and enumerations, and of no other type.
};

}  // namespace vt::scan
