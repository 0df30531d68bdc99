#pragma once

#include "command/compile_command.hpp"

namespace vt::launch {

// A C compiler only warns of an attribute that it does not know. This prints an error, and returns
// false, if a C source of the command has a limit.
bool has_no_limit_in_c(const command::CompileCommand& command);

}  // namespace vt::launch
