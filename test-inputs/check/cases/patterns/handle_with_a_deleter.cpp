#include <memory>

#include "net.hpp"

struct Cursor;
Cursor* open_cursor();
void close_cursor(Cursor* cursor) { query(); }

[[vt::semaphore_limit(4, "db", 100)]] void scan() {
  const std::unique_ptr<Cursor, decltype(&close_cursor)> cursor(open_cursor(), &close_cursor);
  query();
}
