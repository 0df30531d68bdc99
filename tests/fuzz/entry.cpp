// Each NAME_fuzz.cpp defines fuzz(). scripts/fuzz builds and runs them.

#include "require.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  vt::test::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
