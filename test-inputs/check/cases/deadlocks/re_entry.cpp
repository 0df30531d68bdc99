[[vt::semaphore_limit(4, "db", 100)]] static void load() {}
[[vt::semaphore_limit(8, "http", 100)]] static void fetch() { load(); }
[[vt::semaphore_limit(4, "db", 100)]] void refresh() {
  load();
  fetch();
}
