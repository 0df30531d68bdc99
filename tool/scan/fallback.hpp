// Resolves [[vt::fallback]] at a function's definition.
#pragma once

#include <optional>
#include <vector>

#include "model/weaving.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

// The functions that the fallback's name refers to. Empty if there is none, or only the compiler
// can tell.
std::vector<const clang::FunctionDecl*> fallback_candidates(const Unit& unit,
                                                            const clang::FunctionDecl& function);

// The call, less its parameters. Reports an error if the fallback does not fit.
std::optional<model::FallbackCall> resolve_fallback(const Unit& unit,
                                                    const clang::FunctionDecl& definition);

// Reports an error if the fallback's result does not fit this instantiation of a template.
void check_fallback_result(const Unit& unit, const clang::FunctionDecl& instantiation);

}  // namespace vt::scan
