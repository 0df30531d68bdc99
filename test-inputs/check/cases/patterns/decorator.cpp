#include "net.hpp"

struct Store {
  virtual int load() = 0;
};
struct Database final : Store {
  int load() override { return query(); }
};

[[vt::semaphore_limit(4, "db", 100)]] int load_limited(Database& database) { return database.load(); }

struct Limited final : Store {
  int load() override { return load_limited(inner); }
  Database inner;
};

int main() { return Limited().load(); }
