#include <set>
#include "net.hpp"

struct ByRank {
  bool operator()(int, int) const { return query() > 0; }  // expect: unlimited-call
};
[[vt::semaphore_limit(4, "db", 100)]] void fill(std::set<int, ByRank>& ranks) { ranks.insert(1); }
bool has(const std::set<int, ByRank>& ranks) { return ranks.count(1) > 0; }
