#include "net.hpp"

#ifndef LITE
[[vt::semaphore_limit(4, "db", 100)]]
#endif
int load() { return query(); }  // expect: unlimited-call lite.cpp
