#include "declared.hpp"
#include "defined.hpp"

int main() {
  declared();
  defined();
}
