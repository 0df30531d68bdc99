#include <functional>
#include "net.hpp"

struct Runner {
  virtual void run(const std::function<void()>& work) = 0;
};
struct Direct : Runner {
  void run(const std::function<void()>& work) override { work(); }
};
[[vt::semaphore_limit(4, "db", 100)]] void load(Runner& runner) {
  runner.run([] { query(); });
}
