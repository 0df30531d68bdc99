// Limits that find their own value. docs/adaptive.md explains the algorithm.
#pragma once

#include <string_view>
#include <vt/woven.hpp>

namespace vt {

struct AdaptiveOptions {
  // The limit never adapts below this.
  int min_limit = 1;
  // The share of calls that may end by an exception without it being a sign of overload.
  double tolerated_failures = 0.05;
};

// Lets the limit of `resource` follow what its downstream can take, never above the value that it
// would have otherwise. The resource need not exist yet. Between this and `adaptive` in the live
// settings, the later change wins. Throws std::invalid_argument on options out of range.
VT_API void set_adaptive(std::string_view resource, bool on = true,
                         const AdaptiveOptions& options = {});

}  // namespace vt
