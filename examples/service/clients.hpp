// The clients that a service would get from elsewhere. vt::downstream tells `vtlimit check` which
// limit their calls need.
#pragma once

#include <string>

#include "downstream.hpp"

struct Order {
  int id;
  bool from_cache;
};

[[vt::downstream("user-rpc")]] inline std::string fetch_user(Downstream& server, int id) {
  server.serve();
  return "user-" + std::to_string(id);
}

[[vt::downstream("order-db")]] inline Order select_order(Downstream& server, int id) {
  server.serve();
  return {.id = id, .from_cache = false};
}
