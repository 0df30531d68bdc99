// standards: 20
#include "probe.hpp"

using namespace std::chrono_literals;

constexpr int kPermits = 4;
enum { kEnumerator = 5 };
constexpr int twice(int value) { return 2 * value; }
constexpr char kArray[] = "array";
constexpr const char* kPointer = "pointer";
constexpr std::string_view kView = std::string_view("view and more").substr(0, 4);

[[vt::semaphore_limit(kPermits, kArray)]] void named() {}
[[vt::semaphore_limit(kEnumerator, kPointer)]] void enumerated() {}
[[vt::semaphore_limit(twice(kPermits) + 1, kView)]] void computed() {}
[[vt::semaphore_limit(2'147'483'647, "con" "catenated", 9'000'000'000'000'000'000)]] void huge() {}
[[vt::semaphore_limit(1, u8"订单库")]] void chinese() {}
[[vt::semaphore_limit(1, R"(a "quoted" \ name ??/ */)")]] void quoted() {}
[[vt::semaphore_limit(1, "line\nbreak7")]] void broken() {}

namespace config {
constexpr int size = 6;
[[vt::semaphore_limit(size, "shadowed")]] int shadowed(int);
}  // namespace config

class Service {
 public:
  [[vt::semaphore_limit(kLater, "later")]] void call();

 private:
  static constexpr int kLater = 8;
};
void Service::call() {}

#define PERMITS 3
#define TIMES(a, b) ((a) * (b))
#define ALL_THREE 2, "all-three", 1s
[[vt::semaphore_limit(PERMITS, "macro")]] void macro() {}
[[vt::semaphore_limit(TIMES(PERMITS, 4), "call")]] void macro_call() {}
[[vt::semaphore_limit(ALL_THREE)]] void all_three() {}
[[vt::semaphore_limit(PERMITS, "redefined")]] void redefined();
#undef PERMITS
#define PERMITS 99
void redefined() { static_assert(PERMITS == 99); }

[[vt::semaphore_limit(1, "time", 20)]] void milliseconds() {}
[[vt::semaphore_limit(1, "time", 30ms)]] void duration() {}
constexpr auto kFraction = 0.04s;
[[vt::semaphore_limit(1, "time", kFraction)]] void fraction() {}
[[vt::semaphore_limit(1, "time", std::chrono::microseconds(1500))]] void microseconds() {}
[[vt::semaphore_limit(1, "time", std::chrono::hours::max())]] void longest() noexcept {}

std::chrono::nanoseconds wait_of(void (*function)()) {
  try {
    function();
  } catch (const vt::Rejected& rejected) {
    return rejected.waited();
  }
  return 0ns;
}

#pragma GCC diagnostic ignored "-Wshadow"
int config::shadowed(int size) { return size; }

int main() {
  for (const auto function : {named, enumerated, computed, huge, chinese, quoted, broken, macro, macro_call,
                              all_three, redefined}) {
    function();
  }
  EXPECT(limit_of("array") == 4 && limit_of("pointer") == 5 && limit_of("view") == 9);
  EXPECT(limit_of("concatenated") == 2147483647);
  EXPECT(limit_of("订单库") == 1 && limit_of(R"(a "quoted" \ name ??/ */)") == 1 && limit_of("line\nbreak7") == 1);
  EXPECT(limit_of("macro") == 3 && limit_of("call") == 12 && limit_of("all-three") == 2);
  EXPECT(limit_of("redefined") == 3);
  EXPECT(config::shadowed(1) == 1 && limit_of("shadowed") == 6);
  Service().call();
  EXPECT(limit_of("later") == 8);

  static constexpr auto kLocalTimeout = 5ms;
  [] [[vt::semaphore_limit(2, "local", kLocalTimeout)]] () {}();
  EXPECT(limit_of("local") == 2 && kLocalTimeout == 5ms);

  longest();
  const vt::Permit only = exhaust("time");
  EXPECT(wait_of(milliseconds) >= 20ms && wait_of(duration) >= 30ms);
  EXPECT(wait_of(fraction) >= 40ms && wait_of(microseconds) >= 1500us);
}
