#include <thread>
#include <vector>
#include "net.hpp"

static void work(int) { query(); }  // expect: unlimited-call
struct Worker {
  void run() { query(); }  // expect: unlimited-call
};
[[vt::semaphore_limit(4, "db", 100)]] void load(std::vector<std::thread>& threads, Worker* worker) {
  work(0);
  worker->run();
  std::thread([] { query(); }).detach();          // expect: unlimited-call as a task
  std::thread([](auto) { query(); }, 1).detach();  // expect: unlimited-call
  std::thread(work, 1).detach();
  std::thread(&Worker::run, worker).detach();
  threads.emplace_back([] { query(); });  // expect: unlimited-call
}
