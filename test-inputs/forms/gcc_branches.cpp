// standards: 17
// Each compiler gets the limits of the branches that it takes.
#include "probe.hpp"

#if __GNUC__ < 9 && !defined(__clang__)
#error "This GCC is too old"
#endif

[[vt::semaphore_limit(1, "r")]] int declared();

#ifdef __clang__
constexpr int kPermits = 2;
int declared() { return 20 + held("r"); }
#else
constexpr int kPermits = 3;
int declared() { return 30 + held("r"); }
#endif

#if __GNUC__ >= 12 || __clang_major__ >= 14
[[vt::semaphore_limit(kPermits, "own")]] int recent() { return limit_of("own"); }
#endif

int main() { EXPECT(declared() == 10 * kPermits + 1 && recent() == kPermits); }
