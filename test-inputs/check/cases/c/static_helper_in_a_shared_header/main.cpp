#include "http.h"

[[vt::semaphore_limit(8, "http", 100)]] int fetch() { return perform_twice(nullptr); }
