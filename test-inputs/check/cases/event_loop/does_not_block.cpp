#include <vt/woven.hpp>
#include "task.hpp"

[[vt::semaphore_limit(4, "db", vt::no_wait)]] void poll() {}
[[vt::semaphore_limit(4, "db", 100)]] Task load() { co_return; }
Task handle() {
  poll();
  co_await load();
}
