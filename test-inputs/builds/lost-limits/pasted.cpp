#include "query.hpp"

#define JOIN(left, right) left##right

void JOIN(que, ry)() {}
