#include "net.hpp"

class Transaction {
 public:
  Transaction() { query(); }
  Transaction(const Transaction&) = delete;
  Transaction(Transaction&& other) noexcept : is_open_(other.is_open_) { other.is_open_ = false; }
  ~Transaction() {
    if (is_open_) {
      query();
    }
  }
  void commit() { is_open_ = query() != 0; }

 private:
  bool is_open_ = true;
};

Transaction begin() { return Transaction(); }

[[vt::semaphore_limit(4, "db", 100)]] void save() {
  auto transaction = begin();
  transaction.commit();
}
