#include "net.hpp"

struct Member {
  ~Member() { query(); }  // expect: unlimited-call
};
struct Base {
  ~Base() { query(); }  // expect: unlimited-call
};
struct Whole : Base {
  Member members[2];
};
[[vt::semaphore_limit(4, "db", 100)]] void save() { Whole whole; }
void drop(Whole* whole) { delete whole; }
