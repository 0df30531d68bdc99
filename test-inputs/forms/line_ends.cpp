// standards: 17
#include "probe.hpp"

#define R \
  [[vt::semaphore_limit(1, \
                        "r")]]

R int saved_on_windows() {
  return __LINE__ * held("r");
}

int main() { EXPECT(saved_on_windows() == 9); }