#include <algorithm>
#include <functional>
#include <vector>

#include "net.hpp"

class Signal {
 public:
  void connect(std::function<void()> listener) { listeners_.push_back(std::move(listener)); }
  void clear() { listeners_.clear(); }
  [[vt::semaphore_limit(4, "db", 100)]] void emit() const {
    std::for_each(listeners_.begin(), listeners_.end(), [](const auto& listener) { listener(); });
  }

 private:
  std::vector<std::function<void()>> listeners_;
};

int main() {
  Signal saved;
  saved.connect([] { query(); });
  saved.emit();
  saved.clear();
}
