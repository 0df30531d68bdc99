#include "net.hpp"

class [[vt::semaphore_limit(4, "db", 100)]] Repository {
 public:
  int load() { return helper(); }

 private:
  int helper() { return query(); }
};
