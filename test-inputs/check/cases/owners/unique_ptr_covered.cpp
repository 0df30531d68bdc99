#include <memory>
#include <vector>
#include "net.hpp"

struct Cursor {
  Cursor() { query(); }
  ~Cursor() { query(); }
};
struct Close {
  void operator()(int*) const { query(); }
};
static void finish(int*) { query(); }
[[vt::semaphore_limit(4, "db", 100)]] void load(int* handle) {
  auto cursor = std::make_unique<Cursor>();
  std::vector<Cursor> cursors(2);
  std::unique_ptr<int, Close> by_class(handle);
  std::unique_ptr<int, void (*)(int*)> by_pointer(handle, finish);
  auto close = [](int*) { query(); };
  std::unique_ptr<int, decltype(close)> by_lambda(handle, close);
}
