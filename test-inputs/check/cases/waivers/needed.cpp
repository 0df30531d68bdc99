#include "net.hpp"

static int helper() { return query(); }
[[vt::semaphore_limit(4, "db", 100)]] int load() { return helper(); }
[[vt::allow_unlimited("runs once, at start-up")]] void migrate() {
  helper();
  curl_easy_perform();
}
