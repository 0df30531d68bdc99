[[vt::semaphore_limit(4, "db", 100)]] int with_db(int (*work)()) { return work(); }
