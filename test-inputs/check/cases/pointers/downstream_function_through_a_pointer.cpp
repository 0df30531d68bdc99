#include "net.hpp"

int (*const run)() = query;
[[vt::semaphore_limit(4, "db", 100)]] int load() { return run(); }
int main() { return run(); }  // expect: unlimited-call
