#include "query.hpp"

int main() {
  query();
}
