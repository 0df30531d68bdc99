// In the contended workloads every waiter calls in a loop, under a limit of one, and so goes to the
// back of the queue each time: each call is one wait and one hand-over.
#include "measure.hpp"

int main() {
  vt::bench::measure_threads();
  vt::bench::measure_tasks();
  vt::bench::measure_asio();
}
