struct Store {
  [[vt::semaphore_limit(4, "db", 100)]] virtual void load() {}
};
struct Replica : Store {
  [[vt::semaphore_limit(4, "db", 100)]] void load() override {}
};
struct Fake : Store {
  [[vt::allow_unlimited("in memory")]] void load() override {}
};
