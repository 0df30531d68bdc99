// Decides how to compile one unit, by the first of these that applies:
//
//   1. No file that it may read has an annotation: as it is.
//   2. ccache is in use, and the same unit has been planned before: by that plan.
//   3. It only sees declarations, in headers that an earlier parse has validated: as it is,
//      with the attributes ignored. See declarations.hpp.
//   4. Otherwise vtlimit-clang parses it and writes woven copies.
#pragma once

#include <filesystem>
#include <optional>

#include "command/compile_command.hpp"
#include "launch/installation.hpp"
#include "launch/plan.hpp"

namespace vt::launch {

// The command has one source. No value means that errors have been printed.
std::optional<Plan> plan_unit(const Installation& installation,
                              const command::CompileCommand& command,
                              const std::filesystem::path& folder);

// Prints the woven text instead. Returns false if it printed errors.
bool print_unit(const Installation& installation, const command::CompileCommand& command,
                const std::filesystem::path& folder);

}  // namespace vt::launch
