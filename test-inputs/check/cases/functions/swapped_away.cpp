#include <functional>
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void load(std::function<void()>& other) {
  std::function<void()> step = [] { query(); };  // expect: unlimited-call
  step();
  step.swap(other);
}
