#include "net.hpp"

struct Store {
  virtual int load() = 0;
};
struct Middle : Store {};
struct Database : Middle {
  int load() override { return query(); }  // expect: unlimited-call 'peek' calls 'Database::load'
};
[[vt::semaphore_limit(4, "db", 100)]] int use(Database& store) { return store.load(); }
int peek(Store& store) { return store.load(); }
