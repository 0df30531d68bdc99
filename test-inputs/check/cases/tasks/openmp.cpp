// flags: -fopenmp
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void load_all() {
#pragma omp parallel for
  for (int id = 0; id < 8; ++id) {
    query();  // expect: unlimited-call
  }
}
