// 1,000 real processes share one resource: the load on Redis, and the time to rebalance.
//
// A busy process has kCallers calls under way or waiting, so its demand is simulated but its leases
// are real. The processes count their calls in shared memory.
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <vt/redis.hpp>

#include "redis/redis_server.hpp"
#include "support/eventually.hpp"
#include "support/limited.hpp"

namespace {

using namespace std::chrono_literals;
using namespace vt::test;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int kProcesses = 1000;
constexpr int kCallers = 4;
constexpr auto kCallTime = 200ms;

struct Board {
  std::atomic<int> joined{0};
  std::atomic<int> first_busy{0};  // Processes from this one up to `last_busy` make calls.
  std::atomic<int> last_busy{-1};
  Occupancy all;
  std::array<std::atomic<int>, kProcesses> inside{};
  std::array<std::atomic<int>, kProcesses> served{};
};

[[noreturn]] void be_process(Board& board, int number, const vt::ClusterOptions& options) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  vt::set_log_sink([](vt::LogLevel, std::string_view) {});
  const vt::SharedLimit shared = vt::share_across_cluster("db", options);
  ++board.joined;
  Limited limited(kCallers, vt::woven::kForever, "db");
  const auto is_busy = [&] { return number >= board.first_busy && number <= board.last_busy; };
  const auto call_while_busy = [&] {
    while (is_busy()) {
      limited([&] {
        board.all.enter();
        ++board.inside[number];
        std::this_thread::sleep_for(kCallTime);
        --board.inside[number];
        ++board.served[number];
        board.all.leave();
      });
    }
  };
  for (;; std::this_thread::sleep_for(100ms)) {
    std::array<std::jthread, kCallers> callers;
    if (is_busy()) {
      std::ranges::generate(callers, [&] { return std::jthread(call_while_busy); });
    }
  }
}

class Thousand {
 public:
  explicit Thousand(int permits) : permits_(permits) {
    redis_.skip_recovery("db");
    for (int number = 0; number < kProcesses; ++number) {
      const pid_t child = fork();
      if (child < 0) {
        throw std::runtime_error("cannot fork");
      }
      if (child == 0) {
        be_process(board, number, {.url = redis_.url(), .permits = permits, .outage_permits = 0});
      }
      children_.push_back(child);
    }
    if (!eventually([this] { return board.joined == kProcesses; })) {
      throw std::runtime_error("not every process has joined");
    }
  }

  ~Thousand() {
    std::printf("  peak %d of %d\n", board.all.peak(), permits_);
    for (const pid_t child : children_) {
      kill(child, SIGKILL);
    }
    for (const pid_t child : children_) {
      waitpid(child, nullptr, 0);
    }
  }

  void make_busy(int first, int last) {
    board.first_busy = first;
    board.last_busy = last;
  }

  // Whether the busy processes are using 90% of the permits.
  bool is_balanced() const {
    return std::accumulate(board.inside.begin() + board.first_busy,
                           board.inside.begin() + board.last_busy + 1, 0) >= 0.9 * permits_;
  }

  template <class Condition>
  static void time(const char* what, Condition condition) {
    const auto start = Clock::now();
    std::printf("  %s%s", eventually(condition) ? "" : "NEVER ", what);
    std::printf(" after %.2f s\n", Seconds(Clock::now() - start).count());
  }

  void report_load(const char* what) {
    const auto start = Clock::now();
    const double calls = info("cmdstat_evalsha:calls=");
    const double cpu = info("used_cpu_sys:") + info("used_cpu_user:");
    double use = 0;
    constexpr int kLooks = 300;
    for (int look = 0; look < kLooks; ++look) {
      std::this_thread::sleep_for(10ms);
      use += 100.0 * board.all.inside() / permits_ / kLooks;
    }
    const double seconds = Seconds(Clock::now() - start).count();
    std::printf("  %s: %.0f renewals/s, Redis at %.0f%% of a core, use %.0f%%\n", what,
                (info("cmdstat_evalsha:calls=") - calls) / seconds,
                100 * (info("used_cpu_sys:") + info("used_cpu_user:") - cpu) / seconds, use);
  }

  Board& board =
      *new (mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
          Board;

 private:
  double info(const std::string& field) const {
    const std::string text = redis_.call({"INFO", "all"}).text;
    return std::stod(text.substr(text.find(field) + field.size()));
  }

  int permits_;
  RedisServer redis_;
  std::vector<pid_t> children_;
};

}  // namespace

int main() {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  {
    std::puts("1,500 permits");
    Thousand fleet(1500);
    fleet.report_load("idle");
    fleet.make_busy(0, 499);
    Thousand::time("half turn busy: 90% in use", [&] { return fleet.is_balanced(); });
    std::this_thread::sleep_for(1s);
    fleet.report_load("half busy");
    fleet.make_busy(500, 999);
    Thousand::time("demand moves to the other half: 90% there",
                   [&] { return fleet.is_balanced(); });
  }
  std::puts("100 permits");
  Thousand fleet(100);
  fleet.make_busy(0, kProcesses - 1);
  Thousand::time("all turn busy: each has been served", [&] {
    return std::ranges::all_of(fleet.board.served, [](int calls) { return calls > 0; });
  });
  fleet.report_load("taking turns");
}
