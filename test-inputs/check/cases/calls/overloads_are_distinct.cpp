#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load(int) { return query(); }
int load(double) { return query(); }  // expect: unlimited-call
