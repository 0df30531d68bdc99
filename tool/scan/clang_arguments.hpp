#pragma once

#include "command/compile_command.hpp"

namespace vt::scan {

// The command line on which Clang reads the command's source as the user's compiler would: with
// its standard library, target and language level. It writes nothing, and warns of nothing.
command::Words clang_arguments(const command::CompileCommand& command);

}  // namespace vt::scan
