#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load(int value = query()) { return value; }  // expect: unlimited-call
int main() { return load(); }
