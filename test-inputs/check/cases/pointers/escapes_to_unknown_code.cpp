#include "net.hpp"

void on_event(int (*handler)());
static int handler() { return query(); }  // expect: unlimited-call may call it at any time
[[vt::semaphore_limit(4, "db", 100)]] void load() {
  handler();
  on_event(handler);
}
