#include <coroutine>

struct Task {
  struct promise_type {
    Task get_return_object();
    std::suspend_always initial_suspend();
    std::suspend_always final_suspend() noexcept;
    std::suspend_always yield_value(int);
    void return_void();
    void unhandled_exception();
  };
  std::suspend_always operator co_await();
};
void spawn(Task);

#define R [[vt::semaphore_limit(1, "r")]]

R Task inner();
R void blocking();
void helper() { blocking(); }  // note: through 'blocking'

R Task awaits() { co_await inner(); }       // error: asks for a second
R Task recurses() { co_await recurses(); }  // error: asks for a second
R Task calls() { helper(); co_return; }     // error: asks for a second
R Task generates() { co_yield 1; }          // error: is a generator

R Task hands_off() {
  spawn(inner());
  [[maybe_unused]] auto later = [] { blocking(); };
  co_return;
}
