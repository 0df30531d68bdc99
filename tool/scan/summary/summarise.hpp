// Turns one unit into a model::Summary.
//
//   lean_parse  parses the unit, leaving out library code that cannot reach the program
//   library     tells library code from the program's, and which types hold callables
//   symbols     gives Ids to functions and slots, and queues the bodies to read
//   body        reads one body: its calls, and where its callables go
//   calls       the part of that which knows what library functions do
//   permits     the part of that which follows vt::Permit
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "command/compile_command.hpp"
#include "model/catalogue.hpp"
#include "model/summary.hpp"

namespace vt::scan {

struct Summarised {
  std::optional<model::Summary> summary;  // Absent if the unit does not parse.
  std::string errors;
};

// Several threads may call this at once. Throws as parse() does.
Summarised summarise(const command::CompileCommand& command, const model::Catalogue& catalogue);

// What model::Input::state would be for this path now.
std::uint64_t state_on_disk(const std::string& path);

}  // namespace vt::scan
