#include "net.hpp"

static int handler() { return query(); }  // expect: unlimited-call
int (*current)();
[[vt::semaphore_limit(4, "db", 100)]] int install() {
  int (*&alias)() = current;
  alias = handler;
  return alias();
}
int main() { return current(); }
