#include "client.hpp"

void compiled() {
  report("compiled", "compiled");
}
