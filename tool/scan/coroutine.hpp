// What is particular to limited coroutines.
#pragma once

#include <optional>

#include "model/weaving.hpp"
#include "scan/unit.hpp"

namespace clang {
class Stmt;
}

namespace vt::scan {

bool is_coroutine(const clang::FunctionDecl& function);

// The braces or the function-try-block that the user wrote. Null if the body was skipped.
const clang::Stmt* written_body(const clang::FunctionDecl& definition);

// How the coroutine waits for its permit. Reports an error if it cannot.
model::Coroutine describe_coroutine(const Unit& unit, const clang::FunctionDecl& definition);

// A coroutine's permit is not re-entrant, so one that calls into its own resource would wait for
// itself. Reports each that the unit shows doing so.
void refuse_reentry(const Unit& unit);

}  // namespace vt::scan
