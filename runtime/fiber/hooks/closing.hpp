#pragma once

#include <sys/types.h>

namespace vt::detail::hooks {

// Call it before a fiber of `process` waits for `fd`, so that closing `fd` will wake the fiber.
void expect_waiter(pid_t process, int fd);

}  // namespace vt::detail::hooks
