#pragma once

#include <filesystem>
#include <string>

#include "command/process.hpp"

namespace vt::launch {

struct Installation {
  std::filesystem::path launcher;
  std::filesystem::path clang;    // vtlimit-clang
  std::filesystem::path headers;  // The folder that holds vt/woven.hpp.

  // Runs a subcommand of vtlimit-clang. Returns false if that printed errors. Throws, naming
  // `subject`, if it crashed and so printed none.
  bool run_step(command::Words arguments, const std::string& subject) const;
};

}  // namespace vt::launch
