#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] auto prepare() {
  return [] { return query(); };  // expect: unlimited-call
}
int main() { return prepare()(); }
