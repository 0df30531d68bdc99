#include <ranges>
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] int load() {
  int total = 0;
  for (int row : std::views::iota(0, 4) | std::views::transform([](int) { return query(); })) {
    total += row;
  }
  return total;
}
