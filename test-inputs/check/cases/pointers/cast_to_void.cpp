#include "net.hpp"

void keep(void* address);
static int handler() { return query(); }  // expect: unlimited-call
[[vt::semaphore_limit(4, "db", 100)]] void load() {
  handler();
  keep(reinterpret_cast<void*>(&handler));
}
