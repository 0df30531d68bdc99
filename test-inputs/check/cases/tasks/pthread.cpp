#include <pthread.h>
#include "net.hpp"

static void* work(void*) {
  query();  // expect: unlimited-call
  return nullptr;
}
[[vt::semaphore_limit(4, "db", 100)]] void load(pthread_t* thread) {
  work(nullptr);
  pthread_create(thread, nullptr, work, nullptr);
}
