// In place of the example's run_all.cpp: a fixed pool of threads, each taking the next URL.
#include <mutex>
#include <thread>
#include <vector>

#include "run_all.hpp"

void refresh::run_all(Job& job, int in_flight) {
  std::mutex mutex;
  const auto next = [&] {
    const std::lock_guard lock(mutex);
    return job.next();
  };
  std::vector<std::jthread> threads(in_flight);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      while (const auto line = next()) {
        job.refresh(*line);
      }
    });
  }
}
