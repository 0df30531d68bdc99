#pragma once

#include "plain.hpp"

[[vt::semaphore_limit(3, "defined")]] inline void defined() {
  report("defined", "defined");
}
