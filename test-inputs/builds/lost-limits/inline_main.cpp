#include "inlined.hpp"

void use();

int main() {
  use();
  inlined();
}
