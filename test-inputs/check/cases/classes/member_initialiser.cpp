#include "net.hpp"

struct Cache {
  int version = query();  // expect: unlimited-call
};
int main() { Cache cache; }
