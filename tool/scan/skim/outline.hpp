// Splits a preprocessed unit into its declarations, and those of its namespaces and classes, by the
// shape of the tokens alone.
#pragma once

#include <clang/Basic/IdentifierTable.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

#include "scan/skim/cursor.hpp"

namespace vt::scan {

// A word. All operators have one name, their keyword.
using Name = const clang::IdentifierInfo*;
using NameSet = llvm::DenseSet<Name>;

struct Outlined {
  // When the parser needs it, given that it has the scope around it.
  enum class Need {
    kAlways,   // A namespace, a data member, a virtual function, or a shape that is not understood.
    kIfNamed,  // When something else uses one of its names.
    kNever,    // An assertion, or an explicit instantiation.
  };
  static constexpr std::size_t kNoParent = SIZE_MAX;

  Need need = Need::kAlways;
  std::size_t parent = kNoParent;
  std::size_t after = 0;  // The index past its own members.

  TokenRange tokens;
  TokenRange members;    // Of a namespace or class, between the braces.
  TokenRange body;       // Of a function, with any member initialisers and handlers.
  TokenRange header;     // Its last `template <...>`.
  TokenRange arguments;  // A function's parameters, or else a specialisation's arguments.

  llvm::SmallVector<Name, 1> names;
  std::optional<Position> name_at;  // Of the last.
  Name qualifier = nullptr;         // In `A::B::name`, B.
  Name tag = nullptr;               // The class or enumeration that it declares.

  bool is_class = false;
  bool is_function = false;
  bool is_member = false;  // A friend is not.
  bool is_friend = false;
  bool is_static = false;
  bool is_constexpr = false;
  bool may_be_evaluated = false;  // At compile time.
  bool needs_body = false;        // To have a type, or because its shape is not understood.
};

// In order, each before its members. Together they hold every token.
std::vector<Outlined> outline(const Cursor& tokens);

}  // namespace vt::scan
