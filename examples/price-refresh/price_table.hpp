#pragma once

#include <chrono>

#include "idle.hpp"
#include "item.hpp"
#include "options.hpp"

namespace refresh {

// The table prices(id, cents, stock), through libmariadb's blocking API. The limit is also the size
// of the connection pool.
class PriceTable {
 public:
  static constexpr int kConnections = 30;

  // Throws if the table cannot be reached, so that a wrong address fails once, not for every URL.
  PriceTable(Database database, std::chrono::seconds timeout);
  ~PriceTable();

  [[vt::semaphore_limit(kConnections, "shop-db", std::chrono::minutes(1))]]
  void upsert(long long id, Offer offer);

 private:
  class Connection;

  [[vt::semaphore_limit(kConnections, "shop-db", std::chrono::minutes(1))]]
  void open_first_connection();

  Database database_;
  std::chrono::seconds timeout_;
  Idle<Connection> idle_;
};

}  // namespace refresh
