#include "net.hpp"

template <bool IsRemote>
int lookup() {
  if constexpr (IsRemote) {
    return query();
  } else {
    return 0;
  }
}

template <class Source>
concept Remote = requires(Source source) { source.fetch(); };
struct Database {
  int fetch() { return query(); }
};

[[vt::semaphore_limit(4, "db", 100)]] int load() { return lookup<true>() + Database().fetch(); }
int main() { return lookup<false>() + Remote<Database>; }
