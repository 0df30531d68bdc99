#include <memory>

#include "net.hpp"

class Store {
 public:
  virtual ~Store() = default;
  [[vt::semaphore_limit(4, "db", 100)]] int load() { return do_load(); }

 private:
  virtual int do_load() = 0;
};

class Database final : public Store {
  int do_load() override { return query(); }
};

int main() { return std::shared_ptr<Store>(std::make_shared<Database>())->load(); }
