// Chooses the preambles that are worth making for some units.
#pragma once

#include <string>
#include <vector>

#include "model/preamble.hpp"

namespace vt::check {

// Making a preamble takes about as long as this many lean parses of its headers.
inline constexpr std::size_t kCostInParses = 3;

struct PlannedUnit {
  const model::Outline* outline = nullptr;
  std::size_t saved = 0;  // By the best preamble that there already is.
};

struct Recipe {
  std::size_t unit = 0;  // The one whose options it is made with.
  std::string text;      // Its #includes.
};

// The most useful first.
std::vector<Recipe> plan_preambles(std::vector<PlannedUnit> units, std::size_t at_most);

}  // namespace vt::check
