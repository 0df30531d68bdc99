#include <exception>
#include "net.hpp"

struct Error : std::exception {
  const char* what() const noexcept override {
    query();  // expect: unlimited-call a library may call it
    return "";
  }
};
[[vt::semaphore_limit(4, "db", 100)]] void show(const Error& error) { error.what(); }
