// A program without fibers, which runs the probe of the plugin that it is given.
#include <dlfcn.h>

#include "probe.hpp"

int main(int /*argc*/, char** argv) {
  return reinterpret_cast<decltype(&probe)>(dlsym(dlopen(argv[1], RTLD_NOW), "probe"))();
}
