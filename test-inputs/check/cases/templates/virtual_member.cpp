#include "net.hpp"

struct Store {
  virtual int load() = 0;
};
template <class T>
struct Table : Store {
  int load() override { return query(); }  // expect: unlimited-call
};
Store* make() { return new Table<int>; }
