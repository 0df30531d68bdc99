#include <mutex>
#include <variant>
#include "net.hpp"

[[vt::semaphore_limit(4, "db", 100)]] void load(std::variant<int, char> key, std::once_flag& once) {
  std::visit([](auto) { query(); }, key);
  std::call_once(once, [] { query(); });
}
