#include "net.hpp"

struct Live {
  int get() { return query(); }  // expect: unlimited-call
};
template <class Source>
int read(Source source) { return source.get(); }
[[vt::semaphore_limit(4, "db", 100)]] int load() { return read(Live()); }
int main() { return read(Live()); }
