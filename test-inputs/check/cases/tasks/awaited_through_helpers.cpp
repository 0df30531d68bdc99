#include "net.hpp"
#include "task.hpp"

Task read_page() {
  query();
  co_return;
}

Task read_all() {
  for (int page = 0; page < 3; ++page) {
    co_await read_page();
  }
}

[[vt::semaphore_limit(4, "db", 100)]] Task load() { co_await read_all(); }
int main() { start(load()); }
