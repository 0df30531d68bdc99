#include <cstdio>

#include "service.hpp"

int main() {
  std::printf("%d", query());
}
