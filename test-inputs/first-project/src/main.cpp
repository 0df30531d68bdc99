#include <cstdio>
#include <vt/vt.hpp>

#include "service.hpp"

int main() {
  Service().query();
  std::printf("%d", vt::find_resource("db")->stats().limit);
}
