// Runs the user's compiler on the woven text, and makes the result look as if it had not.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "command/compile_command.hpp"
#include "launch/installation.hpp"
#include "launch/plan.hpp"

namespace vt::launch {

// Changes the command so that it compiles `source` by the plan.
void apply(const Installation& installation, const Plan& plan, const std::string& source,
           command::CompileCommand& command);

// Runs a command to which the plans were applied. Returns its status. Throws, and leaves no output,
// if the compiler reached a file that should have been woven.
int compile(const Installation& installation, command::CompileCommand woven,
            const std::vector<Plan>& plans, const std::filesystem::path& folder);

}  // namespace vt::launch
