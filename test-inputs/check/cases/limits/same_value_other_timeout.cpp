constexpr int kPermits = 2 * 2;
[[vt::semaphore_limit(4, "db", 100)]] void load() {}
[[vt::semaphore_limit(kPermits, "db", 500)]] void save() {}
