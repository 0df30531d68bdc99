// Works out all that must change in a unit:
//
//   parse -> two values? -> separable? -> wrappers -> strip attributes -> traps -> includes
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "model/weaving.hpp"
#include "scan/parse.hpp"

namespace vt::scan {

struct WeavingOptions {
  // Files that the user's compiler reads for this unit. Those that Clang does not are searched for
  // annotations that would be lost.
  std::vector<std::string> compiler_files;
  bool skim = true;  // See ParseOptions.
  bool colour = false;
  // Called with the valid unit, for a caller that wants more from the same parse.
  std::function<void(Unit&)> also;
};

struct ScannedUnit {
  ParseResult result;
  model::Weaving weaving;  // Meaningful only if the result is ok.
};

ScannedUnit scan_for_weaving(const command::CompileCommand& command, const WeavingOptions& options);

}  // namespace vt::scan
