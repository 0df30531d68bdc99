#pragma once

#include <string>

#include "link/inputs.hpp"

namespace vt::link {

// The errors of a link, as a compiler prints them. Empty if every limit in it is enforced.
std::string errors_of(const Link& link);

}  // namespace vt::link
