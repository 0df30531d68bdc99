// Works out the arguments of an attribute. One that is dependent or wrong has no value.
#pragma once

#include <optional>
#include <string>

#include "scan/annotations.hpp"

namespace vt::scan {

enum class Problems { kIgnore, kReport };

model::Limit evaluate_limit(const Unit& unit, const Attached& limit, Problems problems);

// The one argument of vt::downstream or vt::allow_unlimited.
std::optional<std::string> evaluate_text(const Unit& unit, const Attached& attached,
                                         Problems problems);

}  // namespace vt::scan
