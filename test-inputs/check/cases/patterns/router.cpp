#include <functional>
#include <string>
#include <unordered_map>

#include "net.hpp"

class Router {
 public:
  void add(const std::string& path, std::function<int()> handler) {
    routes_.emplace(path, std::move(handler));
  }
  bool knows(const std::string& path) const { return routes_.count(path) > 0; }
  [[vt::semaphore_limit(4, "db", 100)]] int serve(const std::string& path) {
    if (const auto found = routes_.find(path); found != routes_.end()) {
      return found->second();
    }
    return 404;
  }

 private:
  std::unordered_map<std::string, std::function<int()>> routes_;
};

int main() {
  Router router;
  router.add("/orders", [] { return query(); });
  return router.knows("/") ? router.serve("/") : 0;
}
