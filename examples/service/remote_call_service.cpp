#include "remote_call_service.hpp"

std::string RemoteCallService::call_user_rpc(int id) {
  return fetch_user(users_, id);
}

Order RemoteCallService::query_order(int id) {
  return select_order(orders_, id);
}

Order RemoteCallService::cached_order(int id) {
  return {.id = id, .from_cache = true};
}
