#pragma once

#include <sys/wait.h>
#include <unistd.h>

namespace vt::test {

// Whether `condition` returns true in the child of a fork. A child that hangs is ended by an alarm.
template <class Condition>
[[nodiscard]] bool holds_in_a_child(Condition condition) {
  const pid_t child = fork();
  if (child == 0) {
    alarm(60);
    _exit(condition() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

}  // namespace vt::test
