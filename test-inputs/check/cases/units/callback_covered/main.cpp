#include "net.hpp"

int with_db(int (*work)());
int main() {
  return with_db([] { return query(); });
}
