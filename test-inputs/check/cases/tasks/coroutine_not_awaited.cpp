#include "task.hpp"
#include "net.hpp"

static Task step() {
  query();  // expect: unlimited-call does not await it
  co_return;
}
[[vt::semaphore_limit(4, "db", 100)]] Task load() {
  start(step());
  co_return;
}
