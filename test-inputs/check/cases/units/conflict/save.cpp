[[vt::semaphore_limit(5, "db", 100)]] void save() {}  // expect: conflicting-limit
