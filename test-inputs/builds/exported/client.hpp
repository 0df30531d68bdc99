#pragma once

#include "probe.hpp"

[[vt::semaphore_limit(2, "compiled")]] void compiled();

[[vt::semaphore_limit(3, "inlined")]] inline void inlined() {
  report("inlined", "inlined");
}
