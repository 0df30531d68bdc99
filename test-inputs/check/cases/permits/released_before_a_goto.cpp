#include <vt/vt.hpp>

#include "net.hpp"

void load(bool retries) {
  vt::Permit permit = vt::define_resource("db", 4).acquire(100);
  if (retries) {
  again:
    query();  // expect: unlimited-call
  }
  permit.release();
  goto again;
}
