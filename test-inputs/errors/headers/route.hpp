#pragma GCC system_header
#include "guarded.hpp"
