// Sharing the parse of headers between units, as plain values.
//
// A preamble is a precompiled header that is put before a unit, whose own #includes of the same
// headers are then stopped by their guards. It holds library headers, which it moves ahead of the
// program's text, and may hold the headers that this text opens with, which do not move. A unit's
// outline says which preambles fit it, and what a parse with one must then see.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/summary.hpp"

namespace vt::model {

// What the preprocessor gave to a parse.
struct Trace {
  std::uint64_t tokens = 0;  // A hash of the program's tokens, in order, with their places.
  std::set<Id> files;        // Of the program and of its libraries.

  bool operator==(const Trace&) const = default;
};

// An #include in one of the program's files.
struct Include {
  Id file = 0;
  std::string spelling;  // With its brackets or quotes, such that any file could say it.
  bool is_library = false;
};

// A start of the program's text that is made up of whole headers.
struct Opening {
  std::uint64_t tokens = 0;           // Trace::tokens at its end.
  std::vector<std::size_t> includes;  // Those of Outline::includes that give it.
  std::size_t weight = 0;             // How much work its parse is, in bytes of library header.
};

struct Outline {
  std::uint64_t options = 0;  // A hash of the compiler's options that could affect a library.
  Trace trace;
  std::map<Id, std::size_t> movable;  // The files that a preamble may hold, and their weights.
  std::vector<Include> includes;
  std::vector<Opening> openings = {Opening()};
  std::vector<Input> inputs;
};

struct Preamble {
  std::uint64_t options = 0;
  Trace trace;
  std::vector<std::string> macros;        // The names that its command line defined.
  std::vector<std::uint64_t> open_calls;  // Hashes of the names that it calls unqualified, sorted.
  std::vector<Input> inputs;
};

// How much of the unit's parse the preamble saves. Zero if it does not fit.
inline std::size_t saving(const Preamble& preamble, const Outline& unit) {
  const auto opening = std::ranges::find(unit.openings, preamble.trace.tokens, &Opening::tokens);
  if (preamble.options != unit.options || opening == unit.openings.end()) {
    return 0;
  }
  std::size_t weight = opening->weight;
  for (const Id file : preamble.trace.files) {
    const auto found = unit.movable.find(file);
    if (found == unit.movable.end()) {
      return 0;
    }
    weight += found->second;
  }
  return weight;
}

}  // namespace vt::model
