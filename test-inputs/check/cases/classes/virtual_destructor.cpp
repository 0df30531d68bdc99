#include "net.hpp"

struct Base {
  virtual ~Base() = default;
};
struct Derived : Base {
  ~Derived() override { query(); }  // expect: unlimited-call
};
[[vt::semaphore_limit(4, "db", 100)]] void save() { Derived derived; }
void drop(Base* base) { delete base; }
