#include <tuple>

#include "net.hpp"

int insert(int id, double price) { return query(); }

[[vt::semaphore_limit(4, "db", 100)]] int save(const std::tuple<int, double>& row) {
  return std::apply(insert, row) + std::apply([](auto... fields) { return (insert(fields, 0) + ...); }, row);
}
