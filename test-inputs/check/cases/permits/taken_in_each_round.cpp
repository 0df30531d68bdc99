#include <vt/vt.hpp>

#include "net.hpp"

void drain(int rows) {
  static vt::Resource& db = vt::define_resource("db", 4);
  while (rows-- > 0) {
    auto permit = db.try_acquire();
    if (!permit) {
      continue;
    }
    query();
    permit.release();
  }
}
