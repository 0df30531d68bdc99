[[vt::semaphore_limit(9, "db")]] void other() {}
