// unwoven
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load() { return query(); }  // expect: not-woven
