#include <algorithm>
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void load(int* first, int* last) {
  std::for_each(first, last, [](int) { query(); });
  std::sort(first, last, [](auto left, auto right) { return left + query() < right; });
  std::ranges::find_if(first, last, [](const auto&) { return query() > 0; });
}
