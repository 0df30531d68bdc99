#pragma once

#include <string>

#include "clients.hpp"

class RemoteCallService {
 public:
  RemoteCallService(Downstream& users, Downstream& orders) : users_(users), orders_(orders) {}

  // At most 20 at once. A caller that waits 3 seconds for its turn gets vt::Rejected.
  [[vt::semaphore_limit(20, "user-rpc", 3000)]]
  std::string call_user_rpc(int id);

  // At most 30 at once. A caller that waits 5 seconds gets the cached order.
  [[vt::semaphore_limit(30, "order-db", 5000), vt::fallback(cached_order)]]
  Order query_order(int id);

 private:
  static Order cached_order(int id);

  Downstream& users_;
  Downstream& orders_;
};
