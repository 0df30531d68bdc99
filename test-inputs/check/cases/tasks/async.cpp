#include <future>
#include "net.hpp"

[[vt::semaphore_limit(8, "http", 100)]] int fetch() {
  return std::async([] { return curl_easy_perform(); }).get();  // expect: unlimited-call
}
