[[vt::semaphore_limit(4, "db", 100)]] void load() {}
[[vt::semaphore_limit(5, "db", 100)]] void save() {}  // expect: conflicting-limit 5 here and 4
