// Parses the source of a GCC or Clang compile command with Clang.
#pragma once

#include <functional>
#include <string>

#include "command/compile_command.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

struct ParseOptions {
  // Skip the function bodies that weaving does not need.
  bool skip_bodies = false;
  bool colour = false;
  // Called before the first token is read, to add PPCallbacks. A unit may be read more than once.
  std::function<void(clang::Preprocessor&)> prepare;
};

struct ParseResult {
  bool ok = false;
  std::string errors;  // As a compiler prints them.
};

// Calls `use` once, if the unit parses and its annotations are valid. Several threads may parse at
// once. Throws if the command has not exactly one C++ source, or its compiler cannot be run.
ParseResult parse(const command::CompileCommand& command, const std::function<void(Unit&)>& use,
                  const ParseOptions& options = {});

}  // namespace vt::scan
