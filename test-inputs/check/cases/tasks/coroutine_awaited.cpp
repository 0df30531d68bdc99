#include "task.hpp"
#include "net.hpp"

static Task step() {
  query();
  co_return;
}
[[vt::semaphore_limit(4, "db", 100)]] Task load() { co_await step(); }
