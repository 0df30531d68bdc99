#include <functional>
#include <memory>
#include "net.hpp"

struct Finally {
  ~Finally() { action(); }
  std::function<void()> action;
};
template <class Action>
struct Guard {
  ~Guard() { action(); }
  Action action;
};
struct Client {
  explicit Client(std::function<int()> source) : source(std::move(source)) {}
  [[vt::semaphore_limit(4, "db", 100)]] int get() { return source(); }
  std::function<int()> source;
};
[[vt::semaphore_limit(4, "db", 100)]] void save() {
  Finally rollback{[] { query(); }};
  auto close = [] { query(); };
  Guard<decltype(close)> guard{close};
}
int main() {
  return std::make_unique<Client>([] { return query(); })->get();
}
