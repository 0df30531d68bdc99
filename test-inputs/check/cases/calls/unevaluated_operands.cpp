#include "net.hpp"

int main() {
  decltype(query()) size = sizeof(query());
  if constexpr (false) {
    query();
  }
  return size + noexcept(query());
}
