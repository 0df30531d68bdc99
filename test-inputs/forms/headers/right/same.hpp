#pragma once

#if __has_include("value.hpp")
#include "value.hpp"
#endif

LIMITED inline int right() { return k_right * held("r"); }
