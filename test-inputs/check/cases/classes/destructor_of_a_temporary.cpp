#include "net.hpp"

struct Transaction {
  ~Transaction() { query(); }  // expect: unlimited-call
};
[[vt::semaphore_limit(4, "db", 100)]] void save() { Transaction transaction; }
int main() { Transaction(); }
