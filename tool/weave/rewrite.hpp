// Turns the model of a unit into the files that the user's compiler is given.
//
// The copies go side by side in one folder. Each starts with a #line that names its original, and
// every edit keeps the lines and columns of the user's code.
#pragma once

#include <string>
#include <vector>

#include "model/weaving.hpp"

namespace vt::weave {

struct WovenFile {
  std::string file_name;  // With no folder. The main file keeps its own.
  std::string text;
};

struct WovenUnit {
  WovenFile prelude;              // To be given to -include.
  std::vector<WovenFile> copies;  // One for each of Weaving::files.
};

// Throws if a path cannot be written in an #include.
WovenUnit rewrite(const model::Weaving& weaving);

}  // namespace vt::weave
