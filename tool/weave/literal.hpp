#pragma once

#include <string>
#include <string_view>

namespace vt::weave {

// A C++ string literal of exactly these bytes, whatever character sets the compiler is told to use.
std::string string_literal(std::string_view text);

}  // namespace vt::weave
