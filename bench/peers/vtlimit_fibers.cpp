// vtlimit, through vt::Semaphore and vt::spawn with default settings.
#include <vt/fiber.hpp>

#include "workloads.hpp"

struct Vtlimit : bench::PeerDefaults {
  static constexpr const char* name = "vtlimit";
  static constexpr bool fifo = true;

  class Semaphore : public vt::Semaphore {
   public:
    using vt::Semaphore::Semaphore;
    bool acquire_for(bench::Millis timeout) { return try_acquire_for(timeout); }
  };

  static void run(auto f) { vt::Scheduler({.carriers = 2}).run(f); }
  static void spawn(auto f) { vt::spawn(f); }
  static void yield() { vt::yield(); }
  static void sleep(bench::Millis time) { vt::sleep_for(time); }
};

int main(int argc, char** argv) {
  return bench::Workloads<Vtlimit>::main(argc, argv);
}
