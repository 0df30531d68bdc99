// standards: 20
// Prints the same whether or not it is woven.
#include <cstdio>
#include <source_location>

#include "invisible/where.hpp"

#define R [[vt::semaphore_limit(1, "r")]]

void show(std::source_location here = std::source_location::current()) {
  std::printf("%s:%u:%u %s\n", here.file_name(), here.line(), here.column(), here.function_name());
}

R void one_line() { show(); std::printf("%s %s %s\n", __func__, __PRETTY_FUNCTION__, __BASE_FILE__); }
	[[vt::semaphore_limit(1,
	                      "r")]] void tabs() {	show(); }
R void try_block() try { show(); } catch (...) { }

struct Noisy {
  Noisy() { std::puts("made"); }
  Noisy(const Noisy&) { std::puts("copied"); }
  ~Noisy() { std::puts("destroyed"); }
};
R Noisy named_result() {
  Noisy result;
  return result;
}
R void by_value(Noisy) { std::printf("%d %d\n", __LINE__, __COUNTER__); }

#line 500 "generated.y"
R void renumbered() { show();
  show();
}

int main() {
  one_line();
  tabs();
  try_block();
  by_value(named_result());
  renumbered();
  in_header();
  beside();
  show();
}
