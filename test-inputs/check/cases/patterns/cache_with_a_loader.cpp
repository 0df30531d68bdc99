#include <functional>
#include <map>

#include "net.hpp"

class Cache {
 public:
  int get(int key, const std::function<int(int)>& load) {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : values_[key] = load(key);
  }

 private:
  std::map<int, int> values_;
};

[[vt::semaphore_limit(4, "db", 100)]] int price(Cache& cache) { return cache.get(1, [](int) { return query(); }); }
int square(Cache& cache) { return cache.get(2, [](int key) { return key * key; }); }
