#include "../parts/api.hpp"
#include "probe.hpp"

void in_objects() {
  report("objects", "objects");
}
