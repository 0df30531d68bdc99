// What each of vtlimit::fiber's other interfaces costs, as a Markdown table of nanoseconds.
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <string>
#include <thread>
#include <vector>
#include <vt/fiber.hpp>

#include "timing.hpp"

namespace {

using Work = std::function<void(int count)>;

double time_each(int count, const Work& work) {
  return vt::bench::median_of(
      3, [&] { return vt::bench::nanoseconds_each(count, [&] { work(count); }); });
}

// The functions that the hooks replace, or the hooks themselves.
struct Calls {
  explicit Calls(void* library)
      : lock(reinterpret_cast<decltype(lock)>(dlsym(library, "pthread_mutex_lock"))),
        unlock(reinterpret_cast<decltype(unlock)>(dlsym(library, "pthread_mutex_unlock"))),
        read(reinterpret_cast<decltype(read)>(dlsym(library, "read"))),
        write(reinterpret_cast<decltype(write)>(dlsym(library, "write"))) {}

  int (*lock)(pthread_mutex_t*);
  int (*unlock)(pthread_mutex_t*);
  ssize_t (*read)(int, void*, size_t);
  ssize_t (*write)(int, const void*, size_t);
};

// Runs body(0) .. body(count - 1) at once, as fibers if the caller is one and else as threads.
void in_parallel(int count, const std::function<void(int)>& body) {
  if (!vt::on_fiber()) {
    std::vector<std::jthread> threads(count);
    for (int index = 0; index < count; ++index) {
      threads[index] = std::jthread(body, index);
    }
    return;
  }
  vt::TaskGroup group(count);
  for (int index = 0; index < count; ++index) {
    group.spawn([&body, index] { body(index); });
  }
  group.join();
}

Work lock_mutex(const Calls& calls, int callers) {
  return [&calls, callers](int count) {
    pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    in_parallel(callers, [&](int) {
      for (int left = count / callers; left > 0; --left) {
        calls.lock(&mutex);
        calls.unlock(&mutex);
      }
    });
  };
}

// Each pair of callers passes a byte back and forth. With no pairs, one caller talks to itself.
Work pass_byte(const Calls& calls, int pairs) {
  return [&calls, pairs](int count) {
    std::vector<int> ends(2 * static_cast<std::size_t>(std::max(pairs, 1)));
    for (std::size_t end = 0; end < ends.size(); end += 2) {
      socketpair(AF_UNIX, SOCK_STREAM, 0, &ends[end]);
    }
    const int callers = std::max(2 * pairs, 1);
    in_parallel(callers, [&](int self) {
      char byte = 0;
      for (int left = count / callers; left > 0; --left) {
        if (calls.write(ends[self], &byte, 1) + calls.read(ends[pairs == 0 ? 1 : self], &byte, 1) !=
            2) {
          std::abort();
        }
      }
    });
    std::ranges::for_each(ends, close);
  };
}

Work run_blocking(int callers) {
  return [callers](int count) {
    in_parallel(callers, [&](int) {
      for (int left = count / callers; left > 0; --left) {
        vt::run_blocking([] {});
      }
    });
  };
}

Work fill_group(int in_flight, void (*task)()) {
  return [in_flight, task](int count) {
    vt::TaskGroup group(in_flight);
    for (int left = count; left > 0; --left) {
      group.spawn(task);
    }
    group.join();
  };
}

void bind_and_read(int count) {
  static const vt::ScopedValue<int> value;
  for (int index = 0; index < count; ++index) {
    const auto scope = value.bind(index);
    if (value.get() != index) {
      std::abort();
    }
  }
}

// Calls whose guard leaves the uncontended path, because a permit is already held.
Work nested_call(const char* inner_resource) {
  return [inner_resource](int count) {
    vt::woven::Site outer{"outer", 8, vt::woven::kForever, "outer"};
    vt::woven::Site inner{inner_resource, 8, vt::woven::kForever, "inner"};
    const vt::woven::Guard held(outer, vt::woven::OnRejection::kThrow);
    for (int left = count; left > 0; --left) {
      const vt::woven::Guard guard(inner, vt::woven::OnRejection::kThrow);
    }
  };
}

// `unhooked`, if given, is the same work straight through libc, and runs on threads.
void print_row(const char* name, int count, const Work& work, const Work& unhooked = {}) {
  std::printf("| %s |", name);
  if (unhooked) {
    std::printf(" %.0f | %.0f |", time_each(count, unhooked), time_each(count, work));
  } else {
    std::printf(" | |");
  }
  for (const int carriers : {1, 2, 8}) {
    vt::Scheduler scheduler({.carriers = carriers, .stall_threshold = {}});
    std::printf(" %.0f |", scheduler.run([&] { return time_each(count, work); }));
  }
  std::printf("\n");
}

}  // namespace

int main() {
  const Calls libc(dlopen(LIBC_SO, RTLD_LAZY));
  const Calls hooks(RTLD_DEFAULT);
  std::printf("| ns each | Threads, unhooked | Threads | 1 carrier | 2 carriers | 8 carriers |\n");
  std::printf("|---|--:|--:|--:|--:|--:|\n");
  print_row("Mutex, 1 caller", 2'000'000, lock_mutex(hooks, 1), lock_mutex(libc, 1));
  print_row("Mutex, 100 callers", 2'000'000, lock_mutex(hooks, 100), lock_mutex(libc, 100));
  print_row("Write and read, no wait", 40'000, pass_byte(hooks, 0), pass_byte(libc, 0));
  print_row("Write and read, 50 pairs", 40'000, pass_byte(hooks, 50), pass_byte(libc, 50));
  print_row("Write and read, 500 pairs", 40'000, pass_byte(hooks, 500), pass_byte(libc, 500));
  print_row("`run_blocking`, 1 caller", 5'000, run_blocking(1));
  print_row("`run_blocking`, 1,000 callers", 20'000, run_blocking(1000));
  print_row("Group of 240, empty tasks", 600'000, fill_group(240, [] {}));
  print_row("Group of 2,400, tasks that yield", 600'000, fill_group(2400, vt::yield));
  print_row("Group of 24,000, tasks that yield", 600'000, fill_group(24'000, vt::yield));
  print_row("Bind and read a scoped value", 1'000'000, bind_and_read);
  print_row("Nested call, same resource", 2'000'000, nested_call("outer"));
  print_row("Nested call, another resource", 2'000'000, nested_call("inner"));
}
