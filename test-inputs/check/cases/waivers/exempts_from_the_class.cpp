#include "net.hpp"

struct [[vt::semaphore_limit(4, "db", 100)]] Repository {
  int load() { return query(); }
  [[vt::allow_unlimited("a getter")]] int size() { return 0; }
};
