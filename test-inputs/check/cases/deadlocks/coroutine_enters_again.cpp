#include "task.hpp"

[[vt::semaphore_limit(4, "db", 100)]] Task load() { co_return; }
static Task helper() { co_await load(); }
[[vt::semaphore_limit(4, "db", 100)]] Task refresh() { co_await helper(); }  // expect: deadlock-risk not re-entrant
