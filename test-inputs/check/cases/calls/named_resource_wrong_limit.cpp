#include "net.hpp"

[[vt::semaphore_limit(8, "http", 100)]] int load() { return query(); }  // expect: unlimited-call a permit of "db"
