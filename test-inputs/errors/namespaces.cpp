[[VT::semaphore_limit(1, "r")]] void capitals() {}      // error: unknown namespace VT
[[__vt__::semaphore_limit(1, "r")]] void reserved() {}  // error: unknown namespace __vt__
