#pragma once

#include "scan/file_log.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

// Marks the text of every attribute that the parser saw, to be blanked in the woven copies.
void strip_attributes(const Unit& unit, FileLog& log);

}  // namespace vt::scan
