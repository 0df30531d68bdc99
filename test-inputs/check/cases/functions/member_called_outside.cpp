#include <functional>
#include "net.hpp"

struct Service {
  [[vt::semaphore_limit(4, "db", 100)]] void prepare() {
    load = [] { return query(); };  // expect: unlimited-call 'Service::run' calls
    load();
  }
  int run() { return load(); }
  std::function<int()> load;
};
