// Runs jobs on threads whose stacks are deep enough for Clang.
#pragma once

#include <algorithm>
#include <atomic>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

// After <utility>, which it uses and does not include.
#include <llvm/Support/thread.h>

namespace vt::check {

// Calls `job`, which must not throw, with each index below `count`, starting them in order.
inline void in_parallel(unsigned threads, std::size_t count,
                        const std::function<void(std::size_t)>& job) {
  // Clang and the reader of bodies both recurse as deep as an expression is long.
  constexpr std::optional<unsigned> kStackBytes = 256U << 20;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      job(index);
    }
  };
  std::vector<llvm::thread> workers;
  while (workers.size() < std::min<std::size_t>(threads, count)) {
    workers.emplace_back(kStackBytes, work);
  }
  for (llvm::thread& worker : workers) {
    worker.join();
  }
}

}  // namespace vt::check
