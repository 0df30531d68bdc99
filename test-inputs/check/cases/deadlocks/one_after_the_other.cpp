[[vt::semaphore_limit(4, "db", 100)]] void load() {}
[[vt::semaphore_limit(8, "http", 100)]] void post() {}

void export_rows() {
  load();
  post();
}

void import_rows() {
  post();
  load();
}
