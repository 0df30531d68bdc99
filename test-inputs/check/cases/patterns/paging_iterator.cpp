#include "net.hpp"

struct Rows {
  struct End {};
  struct Cursor {
    int row;
    int operator*() const { return row; }
    void operator++() { row = query(); }
    bool operator==(End) const { return row < 0; }
  };
  Cursor begin() const { return {query()}; }
  End end() const { return {}; }
};

[[vt::semaphore_limit(4, "db", 100)]] int total(const Rows& rows) {
  int sum = 0;
  for (const int row : rows) {
    sum += row;
  }
  return sum;
}
int main() { return total(Rows()); }
