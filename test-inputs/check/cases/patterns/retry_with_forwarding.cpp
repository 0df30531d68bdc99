#include <functional>
#include <utility>

#include "net.hpp"

template <class Work, class... Arguments>
decltype(auto) retry(Work&& work, Arguments&&... arguments) {
  try {
    return std::invoke(work, arguments...);
  } catch (...) {
    return std::invoke(std::forward<Work>(work), std::forward<Arguments>(arguments)...);
  }
}

struct Store {
  int row(int id) { return query(); }
};
int count() { return query(); }
int parse() { return 0; }

[[vt::semaphore_limit(4, "db", 100)]] int load(Store& store) { return retry(&Store::row, store, 7) + retry(count); }
int main() { return retry(parse); }
