#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] inline int load() { return query(); }  // expect: not-woven plain.cpp
