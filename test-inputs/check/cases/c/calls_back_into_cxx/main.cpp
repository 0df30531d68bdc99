#include "net.hpp"

extern "C" int retry(int (*work)(), int times);

[[vt::semaphore_limit(4, "db", 100)]] int load() { return retry([] { return query(); }, 3); }
