#include <vt/vt.hpp>
#include "net.hpp"

constexpr std::string_view kName = "db";
void poll() {
  vt::Resource* db = vt::find_resource(kName);
  if (auto permit = db->try_acquire()) {
    query();
  }
  auto permit = db->try_acquire();
  if (!permit) {
    return;
  }
  query();
}
