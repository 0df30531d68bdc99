#pragma once

#include "scan/file_log.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

// Gives each limited definition's file its wrapper, or reports why it cannot have one.
void add_wrappers(const Unit& unit, FileLog& log);

}  // namespace vt::scan
