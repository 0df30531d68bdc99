// Which attributes govern a function, and what they say.
#pragma once

#include <vector>

#include "model/annotations.hpp"
#include "scan/unit.hpp"

namespace clang {
class AnnotateAttr;
}

namespace vt::scan {

// The annotations of a function, from any of its declarations or from its class. It may be a
// template, an instantiation or a lambda's operator().
model::Annotations annotations_of(const Unit& unit, const clang::FunctionDecl& function);

// An attribute in the AST.
struct Attached {
  const clang::AnnotateAttr* attribute = nullptr;
  const clang::Decl* owner = nullptr;  // The function or class that it is on.

  explicit operator bool() const { return attribute != nullptr; }
  clang::SourceLocation location() const;
  llvm::StringRef name() const;  // Without its namespace.
  bool is_on_class() const;
  const WrittenAttribute* written(const Unit& unit) const;
};

struct AttachedSet {
  Attached limit;
  Attached fallback;
  Attached downstream;
  Attached allow_unlimited;
};

// The attributes behind annotations_of().
AttachedSet find_attributes(const clang::FunctionDecl& function);

// The vt:: attributes that are written on this very declaration.
std::vector<Attached> written_on(const clang::Decl& declaration);

}  // namespace vt::scan
