#include <algorithm>
#include "net.hpp"

static bool exists(int) { return query() != 0; }
[[vt::semaphore_limit(4, "db", 100)]] bool load(int* first, int* last) { return std::any_of(first, last, exists); }
