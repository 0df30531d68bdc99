#include "declared.hpp"
#include "plain.hpp"

void declared() {
  report("declared", "declared");
}
