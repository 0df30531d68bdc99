#include <thread>

#include "net.hpp"

class Flusher {
 public:
  Flusher() : thread_(&Flusher::loop, this) {}
  ~Flusher() {
    thread_.join();
    flush();
  }

 private:
  void loop() { flush(); }
  [[vt::semaphore_limit(4, "db", 100)]] void flush() { query(); }

  std::thread thread_;
};

int main() { Flusher flusher; }
