#include "net.hpp"

struct Row {
  int operator[](int) { return query(); }  // expect: unlimited-call
  operator int() { return query(); }
};
[[vt::semaphore_limit(4, "db", 100)]] int load(Row& row) { return row; }
int main() { return Row()[0]; }
