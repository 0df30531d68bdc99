#include <thread>
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void work() { query(); }
int main() {
  std::thread thread([] { work(); });
  thread.join();
}
