// standards: 20
#include <coroutine>
#include <exception>
#include <utility>

#include "probe.hpp"

// A lazy task of an int, which accepts any awaiter.
struct Task {
  struct promise_type {
    struct Continue : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> done) noexcept {
        return done.promise().waiter;
      }
    };
    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    Continue final_suspend() noexcept { return {}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() { value = -100; }

    std::coroutine_handle<> waiter = std::noop_coroutine();
    int value = 0;
  };

  explicit Task(std::coroutine_handle<promise_type> own) : handle(own) {}
  Task(Task&& other) noexcept : handle(std::exchange(other.handle, {})) {}
  ~Task() {
    if (handle) handle.destroy();
  }

  bool await_ready() { return false; }
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> waiter) {
    handle.promise().waiter = waiter;
    return handle;
  }
  int await_resume() { return handle.promise().value; }

  int run() {
    handle.resume();
    EXPECT(handle.done());
    return await_resume();
  }

  std::coroutine_handle<promise_type> handle;
};

#define R [[vt::semaphore_limit(1, "r", vt::no_wait)]]

R Task plain() { co_return held("r"); }
R Task pauses() {
  co_await std::suspend_always();
  co_return 0;
}
R Task try_block() try { co_return held("r"); } catch (...) { co_return -1; }
template <class T> R Task generic(T more) { co_return held("r") + more; }

int value(int id) { return id + 10; }
Task awaited(int id, const vt::Rejected& rejected) { co_return id + 20 * rejected.limit(); }
R [[vt::fallback(value)]] Task to_value(int) { co_return -1; }
R [[vt::fallback(awaited)]] Task to_task(int) { co_return -1; }
template <class T> R [[vt::fallback(awaited)]] Task generic_to_task(T) { co_return -1; }

struct [[vt::semaphore_limit(1, "r", vt::no_wait)]] Service {
  Task member();
};
Task Service::member() { co_return held("r"); }

int main() {
  Service service;
  const auto lambda = [] R () -> Task { co_return held("r"); };
  EXPECT(plain().run() == 1 && try_block().run() == 1 && generic(1).run() == 2);
  EXPECT(service.member().run() == 1 && lambda().run() == 1 && to_value(1).run() == -1);
  {
    Task holder = pauses();
    EXPECT(held("r") == 0);  // Until its first resumption.
    holder.handle.resume();
    EXPECT(held("r") == 1);
    EXPECT(plain().run() == -100 && try_block().run() == -100);
    EXPECT(to_value(1).run() == 11 && to_task(2).run() == 22 && generic_to_task(3).run() == 23);
  }
  EXPECT(held("r") == 0);  // Destroyed while it was suspended.
}
