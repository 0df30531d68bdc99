// Tells, without parsing, that a unit has no annotation. It may cry wolf, but never misses one.
#pragma once

#include <string_view>

namespace vt::launch {

bool may_hold_annotation(std::string_view text);

}  // namespace vt::launch
