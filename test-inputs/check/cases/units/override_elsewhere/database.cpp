#include "store.hpp"
#include "net.hpp"

namespace {
struct Database : Store {
  int load() override { return query(); }  // expect: unlimited-call 'peek' calls
};
}
[[vt::semaphore_limit(4, "db", 100)]] int use(Database& store) { return store.load(); }
