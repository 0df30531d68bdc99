[[vt::semaphore_limit(4, "db", 100)]] void load() {}
