#include <vt/fiber.hpp>
#include <vt/vt.hpp>
#include "net.hpp"

void load() {
  auto permit = vt::find_resource("db")->acquire(100);
  vt::spawn([permit = std::move(permit)] { query(); });
}
