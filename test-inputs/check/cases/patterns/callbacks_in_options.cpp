#include <functional>
#include <optional>

#include "net.hpp"

struct Options {
  std::function<void()> on_progress;
  std::optional<std::function<int()>> on_miss;
};

[[vt::semaphore_limit(4, "db", 100)]] int load(const Options& options) { return options.on_miss ? (*options.on_miss)() : 0; }

int main() {
  Options options{.on_progress = [] {}, .on_miss = [] { return query(); }};
  options.on_progress();
  return load(options);
}
