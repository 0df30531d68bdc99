#include "net.hpp"

template <int Permits>
struct Repository {
  [[vt::semaphore_limit(Permits, "db", 100)]] int load() { return query(); }
};
int main() { return Repository<4>().load(); }
