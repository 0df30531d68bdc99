#include <vt/fiber.hpp>
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void load(vt::TaskGroup& group) {
  vt::spawn([] { query(); });    // expect: unlimited-call as a task
  group.spawn([] { query(); });  // expect: unlimited-call as a task
}
