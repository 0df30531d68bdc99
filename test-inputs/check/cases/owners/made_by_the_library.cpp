#include <optional>
#include "net.hpp"

template <class T>
struct Cursor {
  explicit Cursor(int) { query(); }  // expect: unlimited-call
};
void open(std::optional<Cursor<int>>& cursor) { cursor.emplace(1); }
