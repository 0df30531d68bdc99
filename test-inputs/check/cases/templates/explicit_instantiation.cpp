#include "net.hpp"

template <class T>
int load_as() { return query(); }  // expect: unlimited-call
template int load_as<int>();
template <class T>
struct Table {
  int scan() { return query(); }  // expect: unlimited-call
};
template struct Table<int>;
