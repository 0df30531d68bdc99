// output: annotated.hpp:3:3: error: this vt:: annotation is in a branch
#if __has_builtin(__builtin_shuffle)
#include "headers/annotated.hpp"
#endif
