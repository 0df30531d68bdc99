#include "inlined.hpp"

void use() {
  inlined();
}
