#include "net.hpp"

template <class Derived>
struct Repository {
  [[vt::semaphore_limit(4, "db", 100)]] int find() { return static_cast<Derived*>(this)->fetch(); }
};

struct Orders : Repository<Orders> {
  int fetch() { return query(); }
};

int main() { return Orders().find(); }
