#include <functional>
#include "net.hpp"

struct Service {
  int load(int) { return query(); }
  [[vt::semaphore_limit(4, "db", 100)]] int run() {
    std::function<int()> bound = std::bind(&Service::load, this, 1);
    return bound() + std::invoke(&Service::load, this, 2);
  }
};
