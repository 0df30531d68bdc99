#include "net.hpp"

int helper() { return query(); }  // expect: unlimited-call 'main' calls 'helper'
[[vt::semaphore_limit(4, "db", 100)]] int load() { return helper(); }
