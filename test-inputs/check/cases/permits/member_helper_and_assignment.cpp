#include <vt/vt.hpp>
#include "net.hpp"

static vt::Permit take() { return vt::define_resource("db", 4).acquire(100); }
struct Lease {
  vt::Permit permit = take();
};
struct Service {
  void load() {
    const auto permit = db.acquire(100);
    query();
  }
  void save() {
    Lease lease;
    query();
  }
  void drop() {
    vt::Permit permit;
    permit = take();
    query();
  }
  vt::Resource& db = vt::define_resource("db", 4);
};
