#include "net.hpp"

void on_event(int (*handler)());
[[vt::allow_unlimited("one timer")]] void install() {
  on_event([] { return query(); });
}
