#pragma once

#include_next <vendor.hpp>

// A system header stays one: this parameter draws no warning.
[[vt::semaphore_limit(1, "r")]] inline int vendor(int unused) { return held("r"); }
