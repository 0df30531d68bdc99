#include "net.hpp"

using Handler = int (*)();
static int first() { return query(); }
static int second() { return query(); }  // expect: unlimited-call
static Handler choose_first() { return first; }
static Handler choose_second() { return second; }
[[vt::semaphore_limit(4, "db", 100)]] int load() { return choose_first()() + choose_second()(); }
int main() { return choose_second()(); }
