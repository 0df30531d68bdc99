#include <client.hpp>

int main() {
  compiled();
  inlined();
}
