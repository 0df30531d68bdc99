#pragma once

#include <chrono>
#include <string>

#include "idle.hpp"

namespace refresh {

// The shop's web server, through libcurl's blocking API.
class Shop {
 public:
  static constexpr const char* kResource = "shop-http";
  static constexpr int kUsualRequests = 240;

  // `max_requests` takes the place of the annotation's value.
  Shop(int max_requests, std::chrono::seconds timeout);
  ~Shop();

  // Returns the page. Throws unless the server answers 200, in time and in full.
  [[vt::semaphore_limit(kUsualRequests, kResource, std::chrono::minutes(5))]]
  std::string fetch(const std::string& url);

 private:
  class Connection;

  std::chrono::seconds timeout_;
  Idle<Connection> idle_;
};

}  // namespace refresh
