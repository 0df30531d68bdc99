#include "net.hpp"

class Request {
 public:
  Request& retries(int count) {
    retries_ = count;
    return *this;
  }
  int send() const { return curl_easy_perform(); }

 private:
  int retries_ = 0;
};

[[vt::semaphore_limit(8, "http", 100)]] int post(const Request& request) { return request.send(); }
int main() { return post(Request().retries(3)); }
