// standards: 23
#include "probe.hpp"

struct Service {
#if defined(__clang__) || __GNUC__ >= 14
  [[vt::semaphore_limit(1, "r", vt::no_wait), vt::fallback(cached)]] int fetch(this Service& self, int) { return -self.offset; }
  [[vt::semaphore_limit(1, "r", vt::no_wait), vt::fallback(cached)]] int any(this auto&& self, int) { return -self.offset; }
#else
  [[vt::semaphore_limit(1, "r", vt::no_wait), vt::fallback(cached)]] int fetch(int) { return -offset; }
  [[vt::semaphore_limit(1, "r", vt::no_wait), vt::fallback(cached)]] int any(auto) { return -offset; }
#endif
  int cached(int id) const { return id + offset; }
  int offset = 10;
};

int main() {
  Service service;
  EXPECT(service.fetch(1) == -10 && service.any(1) == -10);
  const vt::Permit only = exhaust("r");
  EXPECT(service.fetch(1) == 11 && service.any(2) == 12);
}
