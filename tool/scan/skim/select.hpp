// Chooses the tokens that the parser is given.
//
// The roots are the declarations that hold an annotation, and those that may redeclare an annotated
// function. To them is added each declaration whose name they use, and so on. A function's body is
// left out unless it holds an annotation, may be evaluated, gives the function its type, or is that
// of a limited coroutine or of what may be its helper.
#pragma once

#include <vector>

#include "scan/bodies.hpp"
#include "scan/skim/outline.hpp"

namespace vt::scan {

struct Selection {
  std::vector<clang::Token> tokens;
  // The annotated functions, as far as the outline shows them.
  NameSet free_names;
  NameSet member_names;
  // The opening brace of each class whose member functions are all roots.
  llvm::DenseSet<clang::SourceLocation> whole_classes;
  // The name in each definition, outside a class or as a friend, that has one of `free_names`.
  std::vector<clang::Token> free_definitions;
};

Selection select(Tokens unit, const std::vector<WrittenAttribute>& attributes,
                 clang::IdentifierTable& identifiers, FilesWithBodies helpers);

}  // namespace vt::scan
