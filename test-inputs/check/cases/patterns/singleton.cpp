#include "net.hpp"

class Pool {
 public:
  static Pool& instance() {
    static Pool pool;
    return pool;
  }
  int run() { return query(); }

 private:
  Pool() { query(); }
};

[[vt::semaphore_limit(4, "db", 100)]] int load() { return Pool::instance().run(); }
