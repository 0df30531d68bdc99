#include "api.hpp"
#include "probe.hpp"

void in_shared() {
  report("shared", "订单 \"db\" \\ ?\?/");
}
