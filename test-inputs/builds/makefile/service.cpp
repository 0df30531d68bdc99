#include "service.hpp"

#include <vt/vt.hpp>

int query() {
  const vt::Resource* resource = vt::find_resource("db");
  return resource->stats().limit;
}
