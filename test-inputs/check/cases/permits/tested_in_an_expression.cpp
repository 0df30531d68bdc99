#include <vt/vt.hpp>

#include "net.hpp"

vt::Resource& db() { return vt::define_resource("db", 4); }

int load_or_zero() {
  const vt::Permit permit = db().try_acquire();
  return permit ? query() : 0;
}

int zero_or_load() {
  const vt::Permit permit = db().try_acquire();
  return !permit ? 0 : query();
}

bool is_up() {
  const vt::Permit permit = db().try_acquire();
  return permit && query() == 0;
}

bool is_down() {
  const vt::Permit permit = db().try_acquire();
  return !permit || query() != 0;
}
