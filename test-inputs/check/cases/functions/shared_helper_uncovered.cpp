#include <functional>
#include "net.hpp"

static int retry(const std::function<int()>& work) { return work(); }
[[vt::semaphore_limit(4, "db", 100)]] int load() {
  return retry([] { return query(); });
}
int main() {
  return retry([] { return query(); });  // expect: unlimited-call 'retry' calls 'main::(lambda)'
}
