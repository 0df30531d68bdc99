#include "net.hpp"

struct Session {
  ~Session() { query(); }  // expect: unlimited-call
};
[[vt::semaphore_limit(4, "db", 100)]] void save() { Session session; }
Session global;
