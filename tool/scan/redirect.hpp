// Chooses the files to copy, and points their includes at the right files.
//
// An -I overlay cannot replace a header, because `#include "x.h"` looks beside its includer first.
// So every file on the way from the main file to a changed one is copied too, and names the copy.
#pragma once

#include "scan/file_log.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

model::Weaving redirect_includes(const Unit& unit, FileLog& log);

}  // namespace vt::scan
