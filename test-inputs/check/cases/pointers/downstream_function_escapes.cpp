#include "net.hpp"

void on_event(int (*handler)());
[[vt::semaphore_limit(4, "db", 100)]] void load() { on_event(query); }  // expect: unlimited-call
