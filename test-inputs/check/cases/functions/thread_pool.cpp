#include <deque>
#include <functional>
#include "net.hpp"

class Pool {
 public:
  template <class Job>
  void submit(Job&& job) { jobs_.emplace_back(std::forward<Job>(job)); }
  void work() {
    auto job = std::move(jobs_.front());
    jobs_.pop_front();
    job();
  }

 private:
  std::deque<std::function<void()>> jobs_;
};
[[vt::semaphore_limit(4, "db", 100)]] void load(Pool& pool) {
  auto job = [] { query(); };  // expect: unlimited-call 'Pool::work' calls
  job();
  pool.submit(job);
}
