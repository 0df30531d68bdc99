// target: service
#include "net.hpp"

void log_line() { query(); }  // expect: unlimited-call 'tick' calls
[[vt::semaphore_limit(4, "db", 100)]] void serve() { log_line(); }
int main() { serve(); }
