#include <vt/vt.hpp>
#include "net.hpp"

int main() {
  vt::Resource& db = vt::define_resource("db", 4);
  query();  // expect: unlimited-call
  {
    auto permit = db.acquire(100);
    query();
  }
  query();                  // expect: unlimited-call
  (void)db.acquire(100);
  query();  // expect: unlimited-call
  auto permit = db.acquire(100);
  permit.release();
  query();  // expect: unlimited-call
}
