#include "task.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void load() {}
static void helper() { load(); }
Task handle() {
  helper();  // expect: blocks-event-loop 'load' waits
  co_return;
}
