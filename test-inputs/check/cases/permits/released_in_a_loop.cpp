#include <vt/vt.hpp>
#include "net.hpp"

void load(vt::Resource& any) {
  auto permit = any.acquire(100);
  for (int round = 0; round < 3; ++round) {
    curl_easy_perform();  // expect: unlimited-call
    permit.release();
  }
}
