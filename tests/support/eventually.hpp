#pragma once

#include <chrono>
#include <thread>

namespace vt::test {

// Polls until `condition` holds. The bound only turns a hang into a failure, so it is generous.
template <class Condition>
[[nodiscard]] bool eventually(Condition condition,
                              std::chrono::seconds bound = std::chrono::seconds(60)) {
  const auto deadline = std::chrono::steady_clock::now() + bound;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace vt::test
