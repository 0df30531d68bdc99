#include <vt/vt.hpp>

#include "net.hpp"

int load() {
  const vt::Permit permit = vt::define_resource("db", 4).try_acquire();
  const int first = permit ? 0 : query();  // expect: unlimited-call
  const bool second = permit || query();   // expect: unlimited-call
  const bool third = permit && first;
  return second + third + query();  // expect: unlimited-call
}
