#include "vendor/acme.hpp"
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void load() {
  acme::run_now([] { query(); });
}
