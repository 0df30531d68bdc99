#include "net.hpp"

struct Base {
  explicit Base(int) { query(); }
};
struct Derived : Base {
  using Base::Base;
};
[[vt::semaphore_limit(4, "db", 100)]] void save() { Derived derived(1); }
