#pragma once

#include <string>
#include <vector>

#include "model/interposed.hpp"

namespace vt::weave {

// Wrappers take their functions' names, in this namespace inside their functions' own.
inline constexpr const char* kWrapperNamespace = "vt_interposed";

// The qualified name of a function or, for a wrapper, of the function that it stands for.
std::string without_wrapper_namespace(std::string function);

// A source that includes `header` and defines, for each function, an annotated __wrap_SYMBOL that
// calls __real_SYMBOL. Those are the names that the linker's --wrap=SYMBOL joins up.
std::string wrappers_source(const std::string& header,
                            const std::vector<model::Interposed>& functions);

}  // namespace vt::weave
