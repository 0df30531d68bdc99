#include "net.hpp"

struct Failure {
  int code;
};

#define CHECKED(call)                    \
  do {                                   \
    if (const int code = (call); code) { \
      throw Failure{code};               \
    }                                    \
  } while (false)

void roll_back() noexcept { query(); }

[[vt::semaphore_limit(4, "db", 100)]] void save() try { CHECKED(query()); } catch (const Failure&) {
  roll_back();
  throw;
}
