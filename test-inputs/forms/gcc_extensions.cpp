// standards: 17
// A branch that only GCC can read does not stop the rest from being woven.
#include "probe.hpp"

#ifndef __clang__
template <int... N> struct Indices {};
template <int N> using First = Indices<__integer_pack(N)...>;
#endif

[[vt::semaphore_limit(1, "r")]] int limited() { return held("r"); }

int main() { EXPECT(limited() == 1); }
