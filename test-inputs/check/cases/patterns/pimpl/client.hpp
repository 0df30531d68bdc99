#include <memory>

class Client {
 public:
  Client();
  ~Client();
  [[vt::semaphore_limit(4, "db", 100)]] int load();

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};
