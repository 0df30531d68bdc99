#include "net.hpp"

[[vt::allow_unlimited("old")]] void nothing() {}  // expect: stale-waiver
[[vt::allow_unlimited("old")]] static void covered() { query(); }  // expect: stale-waiver
[[vt::semaphore_limit(4, "db", 100)]] void load() { covered(); }
