#include <functional>
#include "net.hpp"

void on_event(std::function<int()> handler);
struct Service {
  int load(int) { return query(); }  // expect: unlimited-call
  [[vt::semaphore_limit(4, "db", 100)]] void run() {
    auto step = [](int) { return query(); };  // expect: unlimited-call
    step(load(0));
    on_event(std::bind(&Service::load, this, 1));
    on_event(std::bind(step, 1));
  }
};
