#pragma once

#include <array>

namespace vt::detail {

// While it lives, a fiber of this thread that runs into its stack's guard is named on standard
// error. The signal then goes on to whichever handler the program had, or kills it.
class OverflowReporter {
 public:
  OverflowReporter();
  OverflowReporter(const OverflowReporter&) = delete;
  OverflowReporter& operator=(const OverflowReporter&) = delete;
  ~OverflowReporter();

 private:
  bool installed_ = false;
  std::array<char, 1 << 17> signal_stack_;
};

}  // namespace vt::detail
