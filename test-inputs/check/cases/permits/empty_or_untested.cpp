#include <vt/vt.hpp>
#include "net.hpp"

void load(bool wanted) {
  vt::Permit permit;
  if (wanted) permit = vt::find_resource("db")->acquire(100);
  query();  // expect: unlimited-call
}
void poll() {
  auto permit = vt::find_resource("db")->try_acquire();
  query();  // expect: unlimited-call
  if (!permit) {
    query();  // expect: unlimited-call
  }
  query();  // expect: unlimited-call
}
