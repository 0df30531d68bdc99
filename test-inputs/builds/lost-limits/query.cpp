#include "query.hpp"
#include "probe.hpp"

void query() {
  report("query", "db");
}
