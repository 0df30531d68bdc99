#include <optional>

#include "net.hpp"

struct Connection {
  explicit Connection(int port) { query(); }
  int run() { return query(); }
};

class Client {
 public:
  [[vt::semaphore_limit(4, "db", 100)]] int load() {
    if (!connection_) {
      connection_.emplace(5432);
    }
    return connection_->run();
  }

 private:
  std::optional<Connection> connection_;
};

int main() { return Client().load(); }
