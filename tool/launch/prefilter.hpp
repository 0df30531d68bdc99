// Tells, without parsing, that a text needs no weaving. Both tests may cry wolf.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vt::launch {

bool may_hold_annotation(std::string_view text);

// Whether the text may define a function of one of these names. A name that starts with "::" is a
// member's, and is defined only after a "::". This misses a name that a macro pastes together; the
// check of the link then fails the build.
bool may_define(std::string_view text, const std::vector<std::string>& names);

}  // namespace vt::launch
