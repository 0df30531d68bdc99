// What link/demands.hpp writes into units, and launch/link.hpp answers. A user meets these names in
// the linker's "undefined reference", so each says what to do.
#pragma once

namespace vt::model {

// A unit refers to this and defines only its __wrap_ twin, so its link needs the option --wrap.
inline constexpr const char* kCheckedLinkSymbol = "link_this_program_through_vtlimit_weave";

// Followed by the symbol of a limited function.
inline constexpr const char* kWitnessPrefix = "link_through_vtlimit_weave_to_check_the_limit_of_";

// Compiled with this macro, a unit makes neither demand.
inline constexpr const char* kUncheckedLinkMacro = "VT_UNCHECKED_LINK";

}  // namespace vt::model
