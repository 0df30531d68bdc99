#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load(int value) { return value; }
int main() { return load(query()); }  // expect: unlimited-call
