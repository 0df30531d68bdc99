#include <functional>
#include <map>
#include <vector>
#include "net.hpp"

struct Steps {
  void add(std::function<void()> step) { steps.push_back(std::move(step)); }
  [[vt::semaphore_limit(4, "db", 100)]] void run() {
    for (const auto& step : steps) {
      step();
    }
    for (auto& [key, step] : named) {
      step();
    }
    if (auto found = named.find(1); found != named.end()) {
      found->second();
    }
  }
  std::vector<std::function<void()>> steps;
  std::map<int, std::function<void()>> named;
};
void prepare(Steps& steps) {
  steps.add([] { query(); });
  steps.steps.emplace_back([] { query(); });
  steps.named[1] = [] { query(); };
}
