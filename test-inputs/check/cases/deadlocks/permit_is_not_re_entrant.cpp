#include <vt/vt.hpp>

[[vt::semaphore_limit(4, "db", 100)]] void load() {}
void refresh() {
  auto permit = vt::find_resource("db")->acquire(100);
  load();  // expect: deadlock-risk vt::Permit
}
