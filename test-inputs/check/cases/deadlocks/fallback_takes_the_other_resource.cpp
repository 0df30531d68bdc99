void from_cache();

[[vt::semaphore_limit(4, "db", 100), vt::fallback(from_cache)]] void load() {}
[[vt::semaphore_limit(8, "cache", 100)]] void from_cache() {}
[[vt::semaphore_limit(8, "cache", 100)]] void fill_cache() { load(); }
