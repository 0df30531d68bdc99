#include "probe.hpp"

#include <iostream>
#include <vt/resource.hpp>

void report(const char* label, const char* resource) {
  if (const vt::Resource* found = vt::find_resource(resource)) {
    std::cout << label << ' ' << found->stats().in_use << '/' << found->stats().limit << '\n';
  } else {
    std::cout << label << " unlimited\n";
  }
}
