#include <algorithm>
#include <vector>

#include "net.hpp"

struct Row {
  explicit Row(int id) : value(query()) {}
  bool operator<(const Row& other) const { return value < other.value; }
  int value;
};

[[vt::semaphore_limit(4, "db", 100)]] std::vector<Row> load() {
  std::vector<Row> rows;
  rows.emplace_back(1);
  return rows;
}

int main() {
  std::vector<Row> rows = load();
  rows.push_back(rows.front());
  std::sort(rows.begin(), rows.end());
}
