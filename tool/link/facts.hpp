// How facts travel from a unit to the linked program.
//
// Each is a string in the section .vtlimit, which is never loaded. The linker drops repeats. A
// string is "vt1", the kind, the place, the detail and the subject, with the byte 31 between them.
// Strings of another version are passed over.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/facts.hpp"

namespace vt::link {

inline constexpr const char* kFactsSection = ".vtlimit";

// Defined by every unit that has a wrapper. Unlike a section, a symbol shows in an LTO object.
inline constexpr const char* kWovenSymbol = "vtlimit_woven_unit";

// C++, for namespace scope.
std::string code_for(const std::vector<model::Fact>& facts);
std::string code_for_woven_symbol();

// C++ that has the assembler read `lines` in a section, given as .pushsection takes it.
std::string code_in_section(const std::string& section, const std::vector<std::string>& lines);

std::vector<model::Fact> parse_facts(std::string_view section);

}  // namespace vt::link
