#include "net.hpp"

static int odd(int n);
static int even(int n) { return n == 0 ? query() : odd(n - 1); }
static int odd(int n) { return even(n - 1); }
[[vt::semaphore_limit(4, "db", 100)]] int load() { return even(8); }
