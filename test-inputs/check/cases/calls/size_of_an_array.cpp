#include "net.hpp"

int main() {
  char rows[query()];  // expect: unlimited-call
}
