#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void save() {
  struct Step {
    void used() { query(); }
    void unused() { query(); }  // expect: unlimited-call
  };
  Step().used();
}
