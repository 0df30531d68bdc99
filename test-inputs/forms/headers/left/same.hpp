#pragma once

#if __has_include("value.hpp")
#include "value.hpp"
#endif

LIMITED inline int left() { return k_left * held("r"); }
