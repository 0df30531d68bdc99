#include "net.hpp"

template <class Work>
[[vt::semaphore_limit(4, "db", 100)]] int with_db(Work work) { return work(); }
int main() {
  return with_db([] { return query(); });
}
