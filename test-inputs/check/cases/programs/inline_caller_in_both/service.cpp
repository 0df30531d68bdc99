#include "net.hpp"
#include "tick.hpp"

void on_tick() { query(); }  // expect: unlimited-call 'tick' calls
[[vt::semaphore_limit(4, "db", 100)]] void serve() { on_tick(); }
int main() { tick(); }
