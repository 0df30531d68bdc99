// Where the paths through a program start.
#pragma once

#include <vector>

#include "check/program.hpp"

namespace vt::check {

// An entry is what nothing calls, or a member of a circle of calls that nothing outside it calls.
void mark_entries(std::vector<Node>& nodes, const std::vector<Edge>& edges);

}  // namespace vt::check
