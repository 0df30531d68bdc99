#include <memory>
#include "net.hpp"

struct Cursor {
  Cursor() { query(); }
  ~Cursor() { query(); }  // expect: unlimited-call
};
static void finish(int*) { query(); }  // expect: unlimited-call
using Handle = std::unique_ptr<int, void (*)(int*)>;
[[vt::semaphore_limit(4, "db", 100)]] std::unique_ptr<Cursor> open() { return std::make_unique<Cursor>(); }
[[vt::semaphore_limit(4, "db", 100)]] Handle connect() { return Handle(nullptr, finish); }
int main() {
  auto cursor = open();
  auto handle = connect();
}
