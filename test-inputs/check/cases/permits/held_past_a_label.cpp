#include <vt/vt.hpp>

#include "net.hpp"

int load() {
  int attempts = 0;
  vt::Permit permit = vt::define_resource("db", 4).acquire(100);
again:
  if (query() != 0 && ++attempts < 3) {
    goto again;
  }
  return attempts;
}
