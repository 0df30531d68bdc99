// Makes the blocking calls in a library that is opened after the scheduler has started.
#include <dlfcn.h>

#include <cstdlib>

#include "probe.hpp"

long wait_for_byte(int way, int fd, unsigned long one) {
  void* plugin = dlopen(std::getenv("PLUGIN"), RTLD_NOW);
  return reinterpret_cast<decltype(&wait_for_byte)>(dlsym(plugin, "wait_for_byte"))(way, fd, one);
}
