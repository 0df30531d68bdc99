#include "task.hpp"

[[vt::semaphore_limit(4, "db", 100)]] Task load() { co_return; }
[[vt::semaphore_limit(8, "http", 100)]] Task refresh() { co_await load(); }
