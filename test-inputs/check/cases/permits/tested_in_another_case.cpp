#include <vt/vt.hpp>
#include "net.hpp"

void poll(int kind) {
  auto permit = vt::find_resource("db")->try_acquire();
  switch (kind) {
    case 0:
      kind = 1;
      if (!permit) break;
      query();
      break;
    default:
      query();  // expect: unlimited-call
  }
}
