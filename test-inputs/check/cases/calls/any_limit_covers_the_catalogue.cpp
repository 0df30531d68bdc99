#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int fetch() { return curl_easy_perform(); }
