#include "net.hpp"

class Session {
 public:
  [[vt::semaphore_limit(4, "db", 100)]] void step() { (this->*state_)(); }

 private:
  void connect() {
    query();
    state_ = &Session::read;
  }
  void read() { query(); }

  void (Session::*state_)() = &Session::connect;
};

int main() { Session().step(); }
