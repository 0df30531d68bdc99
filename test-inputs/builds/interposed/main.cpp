#include <cstdio>

#include "limits.hpp"

int main() {
  const auto next = [](int number) { return number + 1; };
  std::printf("%d\n", vendor::fetch(vendor::Ticket(41), next, "direct").number);
  call_from_archive();
  vendor::fetch(1);
  void (*volatile pointer)() = vendor_ping;
  pointer();
  vt::find_resource("vendor")->set_limit(0);
  std::printf("%d\n", vendor::fetch(vendor::Ticket(41), next, "closed").number);
}
