#include <functional>
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load() {
  struct Key {};
  std::function<int(Key)> find = [&find](Key key) { return query() > 0 ? find(key) : 0; };
  return find({});
}
