// A command that links is run with the linker's trace on, and `vtlimit-clang verify` then checks
// all that went into the program.
#pragma once

#include "command/compile_command.hpp"
#include "launch/installation.hpp"

namespace vt::launch {

bool links(const command::CompileCommand& command);

// Runs `words`, which spell `command`, and returns the status. A program that fails the check is
// never left under its name.
int run_and_check_link(const Installation& installation, const command::CompileCommand& command,
                       command::Words words);

}  // namespace vt::launch
