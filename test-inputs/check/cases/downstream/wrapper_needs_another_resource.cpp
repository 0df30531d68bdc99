#include "net.hpp"

[[vt::downstream("http")]] int get() { return query(); }  // expect: unlimited-call
[[vt::semaphore_limit(8, "http", 100)]] int fetch() { return get(); }
