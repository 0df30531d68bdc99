#pragma once

#include "scan/skim/outline.hpp"

namespace vt::scan {

// Outlines the declaration that starts at a position, without its members. It takes at least one
// token, even of text that is no C++.
Outlined read_declaration(const Cursor& tokens, Position start, bool is_in_class);

}  // namespace vt::scan
