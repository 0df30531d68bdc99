#include "probe.hpp"

int main() {
  return probe();
}
