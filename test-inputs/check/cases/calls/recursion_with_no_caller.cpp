#include "net.hpp"

int odd(int n);
int even(int n) { return n == 0 ? query() : odd(n - 1); }  // expect: unlimited-call
[[vt::semaphore_limit(4, "db", 100)]] int odd(int n) { return even(n - 1); }
