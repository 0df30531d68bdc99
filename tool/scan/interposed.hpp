#pragma once

#include <vector>

#include "model/interposed.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

// The functions to interpose: those that a limits header declares with a limit, and any that are
// redeclared with one. Reports an error for each that cannot be interposed.
//
// The limits header is the main file or, if that has no annotation, what it includes.
std::vector<model::Interposed> find_interposed(const Unit& unit);

}  // namespace vt::scan
