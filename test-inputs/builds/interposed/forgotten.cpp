#include "more_limits.hpp"

int main() {
  vendor_ping();
}
