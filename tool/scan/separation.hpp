// Refuses a limit that can be parted from the definition that it governs.
//
// A unit that includes an inline function or a template without its annotation inlines the bare
// body, and leaves no symbol for the check of the link to find. So whoever sees the definition must
// see the limit too.
#pragma once

#include "scan/file_log.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

void refuse_separable_limits(const Unit& unit, FileLog& log);

}  // namespace vt::scan
