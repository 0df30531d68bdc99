// Parks 600,000 fibers, with default options, and prints what each costs.
#include <chrono>
#include <cstdio>
#include <fstream>
#include <string>
#include <vt/fiber.hpp>
#include <vt/vt.hpp>

namespace {

constexpr int kFibers = 600'000;

long bytes_of(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word && word != field;) {
  }
  long kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

}  // namespace

int main() {
  using namespace std::chrono_literals;
  vt::Scheduler scheduler;
  vt::Semaphore gate(0);
  const long resident = bytes_of("VmRSS:");
  const long tables = bytes_of("VmPTE:");
  for (int index = 0; index < kFibers; ++index) {
    scheduler.spawn([&gate] { gate.acquire(); });
  }
  // Without lightweight guards, starts stop at the mapping limit.
  int parked = 0;
  for (int before = -1; parked != before; parked = gate.waiting()) {
    before = parked;
    vt::sleep_for(1s);
  }
  std::printf(
      "{\"workload\":\"parked\",\"fibers\":%d,\"resident_bytes\":%ld,\"page_table_bytes\":%ld}\n",
      parked, (bytes_of("VmRSS:") - resident) / parked, (bytes_of("VmPTE:") - tables) / parked);
  gate.release(kFibers);
  return parked == kFibers ? 0 : 1;
}
