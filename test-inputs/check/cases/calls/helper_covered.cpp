#include "net.hpp"

static int helper() { return query(); }
[[vt::semaphore_limit(4, "db", 100)]] int one() { return helper(); }
[[vt::semaphore_limit(4, "db", 100)]] int two() { return helper(); }
