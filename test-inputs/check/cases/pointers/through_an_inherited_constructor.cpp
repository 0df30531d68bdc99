#include "net.hpp"

struct Timer {
  explicit Timer(int (*handler)());
};
struct Repeating : Timer {
  using Timer::Timer;
};
static int handler() { return query(); }  // expect: unlimited-call
[[vt::semaphore_limit(4, "db", 100)]] void load() {
  handler();
  Repeating timer(handler);
}
