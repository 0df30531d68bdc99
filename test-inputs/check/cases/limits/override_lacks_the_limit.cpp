struct Store {
  [[vt::semaphore_limit(4, "db", 100)]] virtual void load() {}
};
struct Plain : Store {
  void load() override {}  // expect: unlimited-override
};
struct Other : Store {
  [[vt::semaphore_limit(8, "http", 100)]] void load() override {}  // expect: unlimited-override
};
