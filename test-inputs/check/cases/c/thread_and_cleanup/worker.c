#include <pthread.h>

int curl_easy_perform(void* handle);

static void* work(void* easy) {
  curl_easy_perform(easy);  // expect: unlimited-call as a task
  return 0;
}

static void flush(void** easy) { curl_easy_perform(*easy); }

void start(void) {
  __attribute__((cleanup(flush))) void* easy = 0;
  pthread_t thread;
  pthread_create(&thread, 0, work, easy);
#ifndef __clang__
  pthread_create(&thread, 0, (void* (*)(void*))curl_easy_perform, easy);  // expect: unlimited-call
#endif
}
