// standards: 17
#include "headers/service.hpp"
#include "headers/../headers/service.hpp"
#include "headers/left/same.hpp"
#define RIGHT "headers/right/same.hpp"
#include RIGHT
#include <vendor.hpp>
#include "probe.hpp"

// The lambda is in a file that spells out no attribute, so its function's body is skipped at first.
int hidden_lambda() { return [] LIMITED () { return held("r"); }(); }

int main() {
  EXPECT(Service().in_source() == 1 && Service().in_header() == 1);
  EXPECT(in_header_from_source() == 1 && hidden_lambda() == 1);
  EXPECT(vendor(0) == 1 && vendor_next() == 1);
  EXPECT(left() == 1 && right() == 2);
}
