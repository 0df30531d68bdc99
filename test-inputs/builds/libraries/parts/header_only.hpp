#pragma once

#include "probe.hpp"

template <class Text>
[[vt::semaphore_limit(7, "header")]] void in_header(Text label) {
  report(label, "header");
}
