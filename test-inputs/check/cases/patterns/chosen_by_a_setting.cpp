#include "net.hpp"

int from_database() { return query(); }
int from_memory() { return 0; }

class Reader {
 public:
  explicit Reader(bool is_live) : read_(is_live ? from_database : from_memory) {}
  bool is_live() const { return read_ == &from_database; }
  [[vt::semaphore_limit(4, "db", 100)]] int read() const { return (*read_)(); }

 private:
  int (*read_)();
};

int main() {
  const Reader reader(true);
  return reader.is_live() ? reader.read() : 0;
}
