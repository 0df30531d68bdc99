#include "net.hpp"

static int read() { return query(); }
struct Command {
  const char* name;
  int (*run)();
};
static const Command kCommands[] = {{"read", read}, {"count", [] { return query(); }}};
[[vt::semaphore_limit(4, "db", 100)]] int execute(int index) { return kCommands[index].run(); }
