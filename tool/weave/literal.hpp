#pragma once

#include <string>
#include <string_view>

namespace vt::weave {

// A C++ string literal of exactly these bytes, whatever character sets the compiler is told to use.
std::string string_literal(std::string_view text);

// The path as an #include names it. That has no escapes, so this throws for a quote or a line
// break.
std::string header_name(const std::string& path);

}  // namespace vt::weave
