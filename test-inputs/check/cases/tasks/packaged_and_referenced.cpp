#include <future>
#include <thread>
#include "net.hpp"

struct Job {
  void operator()() const { query(); }  // expect: unlimited-call
};
[[vt::semaphore_limit(4, "db", 100)]] void load(const Job& job) {
  auto step = [] { query(); };  // expect: unlimited-call
  step();
  job();
  std::packaged_task<void()> task(step);
  std::thread(std::move(task)).detach();
  std::jthread(std::cref(job)).detach();
}
