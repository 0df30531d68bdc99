#include "net.hpp"

template <class T>
int cached(T) { return query(); }  // expect: unlimited-call
[[vt::semaphore_limit(4, "db", 100)]] [[vt::fallback(cached)]] int load(int) { return 0; }
template <class T>
struct Table {
  [[vt::semaphore_limit(4, "db", 100)]] [[vt::fallback(stale)]] int scan() { return 0; }
  int stale() { return query(); }  // expect: unlimited-call
};
int main() { return Table<int>().scan(); }
