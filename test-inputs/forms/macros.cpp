// standards: 17
#include "probe.hpp"

#define LIMIT(count, name) \
  [[vt::semaphore_limit(count, \
                        #name)]]
#define INDIRECT LIMIT(1, r)
#define INSIDE vt::semaphore_limit(1, "r")
#define WITH_MORE [[nodiscard]] INDIRECT inline
#define BRACKETS(...) [[__VA_ARGS__]]
#define HEAD(name) INDIRECT int name()
#define BODY(value) { return value; }
#define DEFINE(name, body) INDIRECT int name() body
#define PASS(...) __VA_ARGS__

#if __has_cpp_attribute(vt::semaphore_limit)
#define IF_KNOWN [[vt::semaphore_limit(1, "r")]]
#else
#define IF_KNOWN
#endif

LIMIT(1, r) int direct() { return held("r"); }
INDIRECT int indirect() { return held("r"); }
[[INSIDE]] int inside() { return held("r"); }
WITH_MORE int with_more() { return held("r"); }
BRACKETS(vt::semaphore_limit(1, "r")) int brackets() { return held("r"); }
HEAD(head) { return held("r"); }
INDIRECT int body() BODY(held("r"))
DEFINE(argument, { return held("r"); })
PASS([[vt::semaphore_limit(1, "r")]] int passed() { return held("r"); })
IF_KNOWN int if_known() { return held("r"); }
FROM_COMMAND_LINE int from_command_line() { return held("r"); }

// Branches that no compiler takes do no harm.
#if 0
[[vt::semaphore_limit(0, "")]] int direct() { return 0; }
INDIRECT int unused() { return 0; }
#endif

// Nor do compilers that part ways inside a body.
INDIRECT int branches() {
#ifdef __clang__
  return held("r");
#else
  if (direct() == 1) {
    return held("r");
  }
  return -1;
#endif
}

// The name of an annotating macro may be put to other uses.
#undef INDIRECT
#define SAME(INDIRECT) INDIRECT
template <class INDIRECT> SAME(INDIRECT) same(INDIRECT value) { return value; }

int main() {
  for (const auto function : {direct, indirect, inside, with_more, brackets, head, body, argument, passed,
                              if_known, from_command_line, branches}) {
    EXPECT(function() == 1);
  }
}
