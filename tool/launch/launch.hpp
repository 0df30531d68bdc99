// `vtlimit weave -- COMPILER ARGS...`
//
//   prefilter -> vtlimit-clang rewrite -> the compiler, on the copies -> check and mend the depfile
//
// A unit with no annotation goes to the compiler as it came.
#pragma once

#include <filesystem>

#include "command/process.hpp"

namespace vt::launch {

struct Installation {
  std::filesystem::path launcher;
  std::filesystem::path clang;    // vtlimit-clang
  std::filesystem::path headers;  // The folder that holds vt/woven.hpp.
};

// `arguments` are those after "weave". Returns the exit status.
int weave(const Installation& installation, const command::Words& arguments);

}  // namespace vt::launch
