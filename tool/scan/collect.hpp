#pragma once

#include "scan/unit.hpp"

namespace vt::scan {

// Fills in the unit's lists of declarations.
void collect_annotated(Unit& unit);

}  // namespace vt::scan
