#include "net.hpp"

// GCC has no such complaint about a lambda's captures.
#pragma GCC diagnostic error "-Wall"

[[vt::semaphore_limit(4, "db", 100)]] int load(int id) { return [id] { return query(); }(); }
