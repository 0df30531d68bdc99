#include <vt/vt.hpp>

#include "net.hpp"

void log_state(const vt::Permit& permit);

int load() {
  vt::Permit permit = vt::define_resource("db", 4).acquire(100);
  log_state(permit);
  return [&] { return query(); }();
}
