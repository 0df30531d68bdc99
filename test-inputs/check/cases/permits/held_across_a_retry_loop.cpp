#include <vt/vt.hpp>

#include "net.hpp"

int load() {
  vt::Permit permit = vt::define_resource("db", 4).acquire(100);
  for (int attempt = 0; attempt < 3; ++attempt) {
    try {
      return query();
    } catch (int) {
      continue;
    }
  }
  return query();
}
