#pragma once

#include <string>

namespace vt::test {

// A program of `functions` annotated functions, in random shapes, spellings and layouts. It prints
// the same woven or not. Built with -DWOVEN, each body also insists that its permit is held.
std::string random_program(unsigned seed, int functions);

}  // namespace vt::test
