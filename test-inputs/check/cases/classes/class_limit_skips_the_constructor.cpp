#include "net.hpp"

struct [[vt::semaphore_limit(4, "db", 100)]] Repository {
  Repository() { query(); }  // expect: unlimited-call
  int load() { return query(); }
};
