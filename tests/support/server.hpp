// What the fixtures for real servers share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/process.hpp"

namespace vt::test {

// Waits until `server` has printed `message`. Throws, with all that it printed, if it ends first.
void await_message(Process& server, std::string_view message);

// Runs a command, and returns its output less the final newline. Throws if it fails.
std::string output_of(const std::vector<std::string>& command);

}  // namespace vt::test
