// Compiled, never run: the documented call must build as C++17 with no warning.
#include <vt/redis.hpp>

vt::SharedLimit share_order_db() {
  vt::set_adaptive("order-db", true, {.min_limit = 2});
  return vt::share_across_cluster(
      "order-db", {.url = "redis://127.0.0.1:6379", .permits = 30, .outage_permits = 2});
}
