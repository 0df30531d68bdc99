#include <memory>
#include "net.hpp"

struct Cursor {
  ~Cursor() { query(); }  // expect: unlimited-call
};
static void finish(int*) { query(); }  // expect: unlimited-call
[[vt::semaphore_limit(4, "db", 100)]] void open(std::shared_ptr<void>& first, std::shared_ptr<void>& second) {
  Cursor local;
  finish(nullptr);
  first = std::make_shared<Cursor>();
  second = std::shared_ptr<int>(nullptr, finish);
}
