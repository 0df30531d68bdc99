[[vt::semaphore_limit(4, "db", 100)]] void load() {}
[[vt::semaphore_limit(8, "http", 100)]] void one() { load(); }
[[vt::semaphore_limit(8, "http", 100)]] void other() { load(); }
