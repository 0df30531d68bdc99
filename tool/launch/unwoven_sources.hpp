// A compiler only warns of an attribute that it does not know. So a source that reaches it unwoven
// must be shown to have no limit: one in another language, or one in which no annotation is
// written, but whose macros might paste one together.
#pragma once

#include <optional>

#include "command/compile_command.hpp"

namespace vt::launch {

// Only the compiler may read it.
bool is_standard_input(const std::string& source);

// `unread` are the command's C++ sources that were not parsed. Returns the options to be added to
// the command. No value means that an error has been printed.
std::optional<command::Words> guard_unwoven_sources(const command::CompileCommand& command,
                                                    const command::Words& unread);

}  // namespace vt::launch
