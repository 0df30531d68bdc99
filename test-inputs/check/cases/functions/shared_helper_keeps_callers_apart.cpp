#include <functional>
#include "net.hpp"

static int attempt(const std::function<int()>& work) { return work(); }
static int retry(std::function<int()> work) { return attempt(work) + attempt(work); }
[[vt::semaphore_limit(4, "db", 100)]] int load() {
  return retry([] { return query(); });
}
int main() {
  return retry([] { return 0; });
}
