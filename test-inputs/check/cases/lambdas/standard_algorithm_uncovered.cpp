#include <numeric>
#include "net.hpp"

int total(int* first, int* last) {
  return std::accumulate(first, last, 0, [](auto sum, auto) {
    return sum + query();  // expect: unlimited-call
  });
}
