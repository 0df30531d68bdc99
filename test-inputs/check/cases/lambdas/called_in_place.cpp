#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load() {
  auto step = [] { return query(); };
  return step();
}
