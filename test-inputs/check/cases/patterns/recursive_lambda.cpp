#include <functional>

#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int walk(int root) {
  std::function<int(int)> visit;
  visit = [&](int node) { return node == 0 ? query() : visit(node - 1); };
  const auto again = [](auto& self, int node) -> int { return node == 0 ? query() : self(self, node - 1); };
  return visit(root) + again(again, root);
}
