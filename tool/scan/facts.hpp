// What other units, and the check of the link, need to know of a unit.
#pragma once

#include <string>
#include <vector>

#include "model/facts.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

// A file whose limits are all on declarations of plain functions: ones that have one symbol, and
// one definition in the program.
struct DeclaringFile {
  std::string path;
  std::vector<std::string> names;  // A member's has "::" before it.
  std::vector<model::Fact> facts;
};

struct UnitFacts {
  std::vector<model::Fact> facts;
  std::vector<DeclaringFile> declaring_files;
  std::vector<std::string> called;  // Limited symbols that it may use, and does not define.
};

UnitFacts facts_of(const Unit& unit);

// The function must have a limit, and be no template.
model::Fact fact_of(const Unit& unit, const clang::FunctionDecl& function, model::Fact::Kind kind);

}  // namespace vt::scan
