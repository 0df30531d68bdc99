#include "net.hpp"

void on_event(int (*handler)());
[[vt::semaphore_limit(4, "db", 100)]] int handler() { return query(); }
int main() { on_event(handler); }
