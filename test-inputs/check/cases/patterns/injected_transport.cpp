#include <functional>
#include <utility>

#include "net.hpp"

class Client {
 public:
  using Transport = std::function<int()>;
  explicit Client(Transport transport = [] { return curl_easy_perform(); })
      : transport_(std::move(transport)) {}
  bool is_ready() const { return transport_ != nullptr && static_cast<bool>(transport_); }
  [[vt::semaphore_limit(8, "http", 100)]] int get() const { return transport_(); }

 private:
  Transport transport_;
};

int main() {
  const Client client;
  const Client copy = client;
  return copy.is_ready() ? copy.get() : 0;
}
