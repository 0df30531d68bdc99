// Refuses annotations that are wrong in themselves, whoever is going to use them.
#pragma once

#include <vector>

#include "scan/unit.hpp"

namespace vt::scan {

// Lists the declarations on which an attribute is written, and fills in Unit::limited.
std::vector<const clang::Decl*> collect_annotated(Unit& unit);

// The attributes that the parser saw and that are on none of those declarations.
std::vector<const WrittenAttribute*> unattached_attributes(
    const Unit& unit, const std::vector<const clang::Decl*>& annotated);

void validate(const Unit& unit, const std::vector<const clang::Decl*>& annotated);

}  // namespace vt::scan
