#include "net.hpp"

static int read() { return query(); }  // expect: unlimited-call
int (*exported[])() = {read};
[[vt::semaphore_limit(4, "db", 100)]] int load() { return read(); }
