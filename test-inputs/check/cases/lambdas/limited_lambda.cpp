#include "net.hpp"

int main() {
  auto load = [] [[vt::semaphore_limit(4, "db", 100)]] () { return query(); };
  return load();
}
