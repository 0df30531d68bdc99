#include <functional>
#include "net.hpp"

class Service {
 public:
  explicit Service(std::function<int()> load) : load_(std::move(load)) {}
  [[vt::semaphore_limit(4, "db", 100)]] int run() { return load_ ? load_() + save_() : 0; }

 private:
  std::function<int()> load_;
  std::function<int()> save_ = [] { return query(); };
};
int main() {
  return Service([] { return query(); }).run();
}
