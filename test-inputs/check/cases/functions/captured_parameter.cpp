#include <functional>
#include "net.hpp"

void on_event(std::function<void()> handler);
static void now_and_later(std::function<void()> work) {
  work();
  on_event([work] { work(); });
}
[[vt::semaphore_limit(4, "db", 100)]] void load() {
  now_and_later([] { query(); });  // expect: unlimited-call
}
