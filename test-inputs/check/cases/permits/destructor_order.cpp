#include <vt/vt.hpp>
#include "net.hpp"

struct Outer {
  ~Outer() { query(); }  // expect: unlimited-call
};
struct Inner {
  ~Inner() { query(); }
};
void load() {
  Outer outer;
  auto permit = vt::find_resource("db")->acquire(100);
  Inner inner;
}
