#include <thread>
#include <vector>

[[vt::semaphore_limit(4, "db", 100)]] void load() {}
[[vt::semaphore_limit(4, "db", 100)]] void load_all() {
  std::vector<std::thread> threads;
  threads.emplace_back([] { load(); });  // expect: deadlock-risk waits for a task
  threads.back().join();
}
