#include "net.hpp"

struct Store {
  virtual int load() = 0;
};
struct Memory : Store {
  int load() override { return 0; }
};
struct Database : Store {
  int load() override { return query(); }
};

[[vt::semaphore_limit(4, "db", 100)]] int load_from(Store& store) { return store.load(); }
int peek(Memory& memory) { return memory.load(); }
