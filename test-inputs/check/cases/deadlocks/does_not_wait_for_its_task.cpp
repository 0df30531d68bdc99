#include <vt/fiber.hpp>

[[vt::semaphore_limit(4, "db", 100)]] void load() {}
[[vt::semaphore_limit(4, "db", 100)]] void prefetch() {
  vt::spawn([] { load(); });
}
[[vt::semaphore_limit(8, "http", 100)]] void fetch_all() {
  vt::TaskGroup group(8);
  group.spawn([] { load(); });
  group.join();
}
