// Makes Clang take GCC's branches in the user's own files.
//
// There, the macros that identify the compiler are GCC's. In system headers they stay Clang's,
// because those ask in order to use extensions that only the compiler named has.
#pragma once

#include "command/toolchain.hpp"

namespace clang {
class Preprocessor;
}

namespace vt::scan {

// Call before the first token is read.
void impersonate(clang::Preprocessor& preprocessor, const command::Toolchain& gcc);

}  // namespace vt::scan
