#include <vt/vt.hpp>
#include "net.hpp"

void load(vt::Resource& any) {
  auto first = vt::find_resource("http")->acquire(100);
  auto second = any.acquire(100);
  curl_easy_perform();
  query();  // expect: unlimited-call
}
