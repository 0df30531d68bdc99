#pragma once

#include "beside.hpp"

[[vt::semaphore_limit(1, "r")]] inline void in_header() { std::printf("%s:%d\n", __FILE__, __LINE__); }
