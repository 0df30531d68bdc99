// standards: 17
#include "probe.hpp"

// The usual way to keep a compiler from warning. The compiler says no, and the limit must hold.
#if __has_cpp_attribute(vt::semaphore_limit)
#define LIMIT(...) [[vt::semaphore_limit(__VA_ARGS__)]]
#else
#define LIMIT(...)
#endif

LIMIT(1, "r") int through_macro() { return held("r"); }

#if __has_cpp_attribute(vt::semaphore_limit)
[[vt::semaphore_limit(1, "r")]]
#endif
int in_place() { return held("r"); }

int main() {
  EXPECT(through_macro() == 1 && in_place() == 1);
}
