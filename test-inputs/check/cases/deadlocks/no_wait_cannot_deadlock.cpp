#include <vt/woven.hpp>

[[vt::semaphore_limit(4, "db", vt::no_wait)]] void load() {}
[[vt::semaphore_limit(8, "http", 100)]] void fetch() {}
[[vt::semaphore_limit(4, "db", 100)]] void one() { fetch(); }
[[vt::semaphore_limit(8, "http", 100)]] void other() { load(); }
