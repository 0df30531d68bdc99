#include "net.hpp"

static int cached() { return query(); }
[[vt::semaphore_limit(8, "http", 100)]] [[vt::fallback(cached)]] static int fetch() { return curl_easy_perform(); }
[[vt::semaphore_limit(4, "db", 100)]] int load() { return fetch(); }
