// The least that a coroutine library offers: a task type and a loop.
#pragma once

#include <atomic>
#include <condition_variable>
#include <coroutine>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vt/coroutine.hpp>

namespace vt::test {

// A lazy task that gives an int. Destroying it destroys its coroutine.
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct Finish : std::suspend_always {
    std::coroutine_handle<> await_suspend(Handle self) noexcept {
      const std::coroutine_handle<> next = self.promise().awaiting;
      self.promise().done.store(true, std::memory_order_release);
      return next;
    }
  };

  struct promise_type {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    Finish final_suspend() noexcept { return {}; }
    void return_value(int result) { value = result; }
    void unhandled_exception() { error = std::current_exception(); }

    std::coroutine_handle<> awaiting = std::noop_coroutine();
    std::exception_ptr error;
    int value = 0;
    std::atomic<bool> done{false};
  };

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}

  Task& operator=(Task&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  ~Task() { destroy(); }

  // Runs it up to its first suspension.
  Task start() && {
    handle_.resume();
    return std::move(*this);
  }

  void destroy() {
    if (handle_) {
      std::exchange(handle_, nullptr).destroy();
    }
  }

  bool done() const { return handle_.promise().done.load(std::memory_order_acquire); }

  int result() const {
    if (handle_.promise().error) {
      std::rethrow_exception(handle_.promise().error);
    }
    return handle_.promise().value;
  }

  bool await_ready() const { return false; }

  Handle await_suspend(std::coroutine_handle<> awaiting) {
    handle_.promise().awaiting = awaiting;
    return handle_;
  }

  int await_resume() const { return result(); }

 private:
  explicit Task(Handle handle) : handle_(handle) {}

  Handle handle_;
};

// An event loop, on which the tasks that its thread starts are resumed.
class Loop {
 public:
  void post(std::function<void()> work) {
    const std::lock_guard lock(mutex_);
    queue_.push_back(std::move(work));
    posted_.notify_one();
  }

  // Runs what has been posted, and whatever that posts.
  void drain() {
    while (const auto work = next(false)) {
      work();
    }
  }

  // Waits for one piece of work, and runs it.
  void run_one() { next(true)(); }

  template <class Condition>
  void run_until(Condition condition) {
    while (!condition()) {
      run_one();
    }
  }

  // Lets the rest of the loop's work run first.
  auto yield() {
    struct Awaiter : std::suspend_always {
      void await_suspend(std::coroutine_handle<> coroutine) const { loop->post(coroutine); }
      Loop* loop;
    };
    return Awaiter{{}, this};
  }

  std::optional<Resumer>& resumer() { return resumer_; }

 private:
  std::function<void()> next(bool wait) {
    std::unique_lock lock(mutex_);
    posted_.wait(lock, [&] { return !wait || !queue_.empty(); });
    if (queue_.empty()) {
      return nullptr;
    }
    std::function<void()> work = std::move(queue_.front());
    queue_.pop_front();
    return work;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> queue_;
  std::optional<Resumer> resumer_{std::in_place,
                                  [this](std::function<void()> work) { post(std::move(work)); }};
};

// Runs `body`, which gives an int or a Task, as an annotated coroutine would.
template <class Body>
Task limited_task(woven::Site& vt_site, Body body) {
  ::vt::woven::CoroutineGuard vt_guard(vt_site, ::vt::woven::OnRejection::kThrow);
  if (vt_guard.pending()) {
    co_await ::vt::woven::TaskWait(vt_guard);
    vt_guard.finish();
  }
  if constexpr (std::is_same_v<decltype(body()), Task>) {
    co_return co_await body();
  } else {
    co_return body();
  }
}

}  // namespace vt::test
