#pragma once

#include <string>

#include "model/weaving.hpp"

namespace vt::weave {

// The statements, on one line, that make a function its own wrapper. <vt/woven.hpp> has the names
// that they use. No comma is outside parentheses if the body is a macro's argument.
std::string prologue(const model::Wrapper& wrapper);

}  // namespace vt::weave
