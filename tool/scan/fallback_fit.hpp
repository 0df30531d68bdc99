// Asks Clang whether `return fallback(arguments...)` would do in a function that is no template.
#pragma once

#include <clang/AST/Type.h>

#include <string>

#include "scan/names.hpp"

namespace vt::scan {

// The overload that the function's arguments select, with `rejection` after them unless it is
// null. With `on_object`, members are called on the function's own object. Null if none fits.
const clang::FunctionDecl* choose_overload(const Unit& unit, const clang::FunctionDecl& function,
                                           const Declarations& overloads, bool on_object,
                                           clang::QualType rejection);

// Why the function cannot return what the fallback does. Empty if it can.
std::string misfit(const Unit& unit, const clang::FunctionDecl& function,
                   const clang::FunctionDecl& fallback);

}  // namespace vt::scan
