#include "net.hpp"

struct Transaction {
  Transaction() { query(); }
  ~Transaction() { query(); }
};
[[vt::semaphore_limit(4, "db", 100)]] void save() { Transaction transaction; }
int main() { save(); }
