#include <vt/fiber.hpp>

[[vt::semaphore_limit(4, "db", 100)]] void load() {}
[[vt::semaphore_limit(4, "db", 100)]] void load_all() {
  vt::TaskGroup group(8);
  group.spawn([] { load(); });  // expect: deadlock-risk waits for a task
}
[[vt::semaphore_limit(4, "db", 100)]] void load_elsewhere() {
  vt::run_blocking([] { load(); });  // expect: deadlock-risk waits for a task
}
