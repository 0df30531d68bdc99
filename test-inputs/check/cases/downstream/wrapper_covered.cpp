#include "net.hpp"

[[vt::downstream("http")]] int get() { return curl_easy_perform(); }
[[vt::semaphore_limit(8, "http", 100)]] int fetch() { return get(); }
