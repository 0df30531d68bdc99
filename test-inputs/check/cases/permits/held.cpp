#include <vt/vt.hpp>
#include "net.hpp"

int main() {
  vt::Resource& db = vt::define_resource("db", 4);
  auto permit = db.acquire(100);
  for (int round = 0; round < 3; ++round) {
    query();
  }
}
