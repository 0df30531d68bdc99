#include "net.hpp"

void both() {
  query();              // expect: unlimited-call
  curl_easy_perform();  // expect: unlimited-call
}
