#pragma once

#include <functional>

#include "support/limited.hpp"

namespace vt::test {

// Keeps 80 threads calling `limited`, publishes the limits 30, 5 and 60 in turn, and expects the
// peak inside the calls to be each of them exactly, with every permit there at the end.
void expect_peak_to_follow(Limited& limited, const std::function<void(int)>& publish);

}  // namespace vt::test
