// standards: 17
#include "probe.hpp"

struct Counted {
  Counted() = default;
  Counted(const Counted&) { ++copies; }
  Counted(Counted&&) noexcept { ++moves; }

  static inline int copies = 0;
  static inline int moves = 0;
};

Counted spare() { return {}; }

[[vt::semaphore_limit(1, "r")]] Counted named() {
  Counted result;
  return result;
}

[[vt::semaphore_limit(1, "r", 5), vt::fallback(spare)]] Counted temporary() { return Counted(); }

[[vt::semaphore_limit(1, "r", 5), vt::fallback(spare)]] Counted named_with_fallback() {
  Counted result;
  return result;
}

int main() {
  named();
  temporary();
  EXPECT(Counted::moves == 0);
  named_with_fallback();
#ifdef __clang__
  EXPECT(Counted::moves == 0);
#else
  EXPECT(Counted::moves <= 1);  // GCC 12 elides only if every return names the one variable.
#endif
  EXPECT(Counted::copies == 0);
}
