#include "price_table.hpp"

#include <errmsg.h>
#include <mysql.h>

#include <array>
#include <new>
#include <stdexcept>
#include <string>
#include <string_view>

namespace refresh {
namespace {

constexpr std::string_view kUpsert =
    "INSERT INTO prices (id, cents, stock) VALUES (?, ?, ?) "
    "ON DUPLICATE KEY UPDATE cents = VALUES(cents), stock = VALUES(stock)";

// Whatever the server's defaults: commit each row, and refuse a number that does not fit its
// column.
constexpr const char* kSession = "SET autocommit = 1, sql_mode = 'STRICT_ALL_TABLES'";

struct DatabaseError : std::runtime_error {
  DatabaseError(unsigned code, const char* message)
      : std::runtime_error(std::string("database: ") + message),
        connection_lost(code == CR_SERVER_GONE_ERROR || code == CR_SERVER_LOST) {}

  bool connection_lost;
};

}  // namespace

// A connection, with the upsert prepared on it.
class PriceTable::Connection {
 public:
  Connection(const Database& database, std::chrono::seconds timeout) {
    MYSQL* mysql = mysql_.get();
    if (mysql == nullptr) {
      throw std::bad_alloc();
    }
    const auto seconds = static_cast<unsigned>(timeout.count());
    const unsigned tcp = MYSQL_PROTOCOL_TCP;
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &seconds);
    mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &seconds);
    mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &seconds);
    mysql_options(mysql, MYSQL_OPT_PROTOCOL, &tcp);
    mysql_options(mysql, MYSQL_INIT_COMMAND, kSession);
    if (mysql_real_connect(mysql, database.host.c_str(), database.user.c_str(),
                           database.password ? database.password->c_str() : nullptr,
                           database.name.c_str(), database.port, nullptr, 0) == nullptr) {
      throw DatabaseError(mysql_errno(mysql), mysql_error(mysql));
    }
    statement_.reset(mysql_stmt_init(mysql));
    if (statement_ == nullptr) {
      throw std::bad_alloc();
    }
    require(mysql_stmt_prepare(statement_.get(), kUpsert.data(), kUpsert.size()));

    std::array<MYSQL_BIND, 3> parameters{};
    for (std::size_t column = 0; column < row_.size(); ++column) {
      parameters[column].buffer_type = MYSQL_TYPE_LONGLONG;
      parameters[column].buffer = &row_[column];
    }
    require(mysql_stmt_bind_param(statement_.get(), parameters.data()));
  }

  void upsert(long long id, Offer offer) {
    row_ = {id, offer.cents, offer.stock};
    require(mysql_stmt_execute(statement_.get()));  // The fiber parks in here.
  }

 private:
  void require(int result) const {
    if (result != 0) {
      throw DatabaseError(mysql_stmt_errno(statement_.get()), mysql_stmt_error(statement_.get()));
    }
  }

  std::unique_ptr<MYSQL, decltype(&mysql_close)> mysql_{mysql_init(nullptr), mysql_close};
  std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)> statement_{nullptr, mysql_stmt_close};
  std::array<long long, 3> row_{};
};

PriceTable::PriceTable(Database database, std::chrono::seconds timeout)
    : database_(std::move(database)), timeout_(timeout) {
  mysql_library_init(0, nullptr, nullptr);
  open_first_connection();
}

PriceTable::~PriceTable() = default;

void PriceTable::open_first_connection() {
  idle_.put(std::make_unique<Connection>(database_, timeout_));
}

// A connection that fails is not put back, so it can harm no other item.
void PriceTable::upsert(long long id, Offer offer) {
  if (auto used = idle_.take()) {
    try {
      used->upsert(id, offer);
      idle_.put(std::move(used));
      return;
    } catch (const DatabaseError& error) {
      // The server may have dropped it long ago, and an upsert is safe to repeat.
      if (!error.connection_lost) {
        throw;
      }
    }
  }
  auto fresh = std::make_unique<Connection>(database_, timeout_);
  fresh->upsert(id, offer);
  idle_.put(std::move(fresh));
}

}  // namespace refresh
