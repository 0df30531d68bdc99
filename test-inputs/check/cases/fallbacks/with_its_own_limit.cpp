#include "net.hpp"

namespace spare {
[[vt::semaphore_limit(4, "db", 100)]] int cached() { return query(); }
}
[[vt::semaphore_limit(8, "http", 100)]] [[vt::fallback(spare::cached)]] int fetch() { return curl_easy_perform(); }
