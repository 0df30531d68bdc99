#pragma once

#include <vt/fiber/task.hpp>

namespace vt::detail {

class Caller;

// Runs a task of a group on `caller`, and records how it ended. The group may be gone afterwards.
void run_in_group(GroupState& group, Task& task, Caller& caller) noexcept;

}  // namespace vt::detail
