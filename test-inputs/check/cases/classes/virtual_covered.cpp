#include "net.hpp"

struct Store {
  virtual int load() = 0;
};
struct Database : Store {
  int load() override { return query(); }
};
[[vt::semaphore_limit(4, "db", 100)]] int use(Store& store) { return store.load(); }
