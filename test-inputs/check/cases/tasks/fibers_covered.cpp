#include <vt/fiber.hpp>
#include "net.hpp"

vt::ScopedValue<int> trace;
[[vt::semaphore_limit(4, "db", 100)]] void load() {
  vt::run_blocking([] { query(); });
  trace.run(1, [] { query(); });
}
int main() {
  vt::Scheduler().run([] {
    vt::TaskGroup group(8);
    group.spawn([] { load(); });
    group.join();
  });
}
