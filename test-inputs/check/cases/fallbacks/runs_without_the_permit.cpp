#include "net.hpp"

struct Service {
  [[vt::semaphore_limit(4, "db", 100)]] [[vt::fallback(cached)]] int load() { return cached(); }
  int cached() { return query(); }  // expect: unlimited-call falls back to
};
