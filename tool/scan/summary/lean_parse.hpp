// Parsing for the check: all of the program's code, and as little of its libraries' as will do.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/summary.hpp"
#include "scan/parse.hpp"
#include "scan/summary/library.hpp"

namespace vt::scan {

// Like parse(). On success, `inputs` has every path whose state could change the result.
ParseResult lean_parse(const command::CompileCommand& command, const model::Catalogue& catalogue,
                       const std::function<void(Unit&, Library&)>& use,
                       std::vector<model::Input>& inputs);

// The functions that a vt::fallback on `function` may mean, instantiated as weaving would.
std::vector<const clang::FunctionDecl*> find_fallbacks(Unit& unit,
                                                       const clang::FunctionDecl& function);

// Gives a body to a template's instance that nothing in the unwoven source uses.
void instantiate(Unit& unit, const clang::FunctionDecl& function);

}  // namespace vt::scan
