// output: without its limits
#if __has_builtin(__builtin_shuffle)
#include "headers/route.hpp"
#endif
#include "headers/guarded.hpp"
