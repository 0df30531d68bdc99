#include "api.hpp"
#include "generated.hpp"
#include "probe.hpp"

void Store::query() const {
  report("archive", "archive");
  in_generated();
}
