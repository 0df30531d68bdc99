#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load() {
  try {
    return query();
  } catch (...) {
    return query();
  }
}
