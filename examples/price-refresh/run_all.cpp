// All of the program's concurrency: a fiber for each URL. Everything that it calls is ordinary
// blocking code.
#include "run_all.hpp"

#include <utility>
#include <vt/fiber.hpp>

namespace refresh {

void run_all(Job& job, int in_flight) {
  // The work is nearly all waiting, so one thread carries it.
  vt::Scheduler scheduler({.carriers = 1});
  scheduler.run([&] {
    vt::TaskGroup group(in_flight);
    while (auto line = job.next()) {
      // Waits while `in_flight` tasks exist, so the file is read no faster than it is worked off.
      group.spawn([&job, line = std::move(*line)] { job.refresh(line); });
    }
    group.join();
  });
}

}  // namespace refresh
