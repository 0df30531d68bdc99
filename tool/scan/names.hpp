// Looks up names in an attribute as a function's body would, were it not for its parameters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "scan/unit.hpp"

namespace clang {
class NamedDecl;
}

namespace vt::scan {

using Declarations = std::vector<const clang::NamedDecl*>;

// What a name such as `f`, `::ns::f` or `Class::f` refers to. No value if only the compiler can
// tell, as when the name has template arguments or may be in a dependent base.
std::optional<Declarations> look_up(const Unit& unit, const clang::FunctionDecl& function,
                                    Tokens name);

// What to write before an unqualified name so that no parameter of the function hides it.
std::string qualifier_past_parameters(const Unit& unit, const clang::FunctionDecl& function,
                                      const clang::Token& name);

}  // namespace vt::scan
