#include <vt/vt.hpp>

#include "net.hpp"

int run(int kind) {
  const auto permit = vt::define_resource("db", 4).acquire(100);
  switch (kind) {
    case 0:
      return query();
    default:
      return query() + query();
  }
}
