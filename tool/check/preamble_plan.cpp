// A candidate is all that some units have in common: those that share an opening, or those that
// share one library header. The candidate that gains the most is taken, again and again, while one
// gains more than it costs.
#include "check/preamble_plan.hpp"

#include <llvm/ADT/STLExtras.h>

#include <tuple>

namespace vt::check {
namespace {

// Less than this is parsed in the time that it takes to outline a unit and load a preamble.
constexpr std::size_t kLeastWeight = 256 << 10;

struct Candidate {
  std::vector<std::size_t> units;
  const model::Opening* opening = nullptr;  // As the first of them has it.
  std::vector<model::Id> files = {};
  std::size_t weight = 0;
};

std::vector<Candidate> group(const std::vector<PlannedUnit>& units) {
  std::map<std::tuple<std::uint64_t, std::uint64_t, model::Id>, Candidate> groups;
  for (std::size_t index = 0; index < units.size(); ++index) {
    const model::Outline& outline = *units[index].outline;
    const auto join = [&](const model::Opening& opening, model::Id header) {
      Candidate& candidate = groups[{outline.options, opening.tokens, header}];
      if (candidate.units.empty()) {
        candidate.opening = &opening;
      }
      if (candidate.units.empty() || candidate.units.back() != index) {
        candidate.units.push_back(index);
      }
    };
    for (const model::Opening& opening : outline.openings) {
      join(opening, 0);
    }
    for (const model::Include& include : outline.includes) {
      if (include.is_library && outline.movable.contains(include.file)) {
        join(outline.openings.front(), include.file);
      }
    }
  }
  std::vector<Candidate> candidates;
  for (auto& [key, candidate] : groups) {
    if (candidate.units.size() > kCostInParses) {
      candidates.push_back(std::move(candidate));
    }
  }
  return candidates;
}

void find_common_files(const std::vector<PlannedUnit>& units, Candidate& candidate) {
  candidate.weight = candidate.opening->weight;
  for (const auto& [file, weight] : units[candidate.units.front()].outline->movable) {
    const auto has_it = [&units, id = file](std::size_t unit) {
      return units[unit].outline->movable.contains(id);
    };
    if (llvm::all_of(candidate.units, has_it)) {
      candidate.files.push_back(file);
      candidate.weight += weight;
    }
  }
}

std::size_t gain_of(const std::vector<PlannedUnit>& units, const Candidate& candidate) {
  std::size_t saved = 0;
  for (const std::size_t unit : candidate.units) {
    saved += candidate.weight - std::min(candidate.weight, units[unit].saved);
  }
  const std::size_t cost = candidate.weight * kCostInParses;
  return candidate.weight >= kLeastWeight && saved > cost ? saved - cost : 0;
}

Recipe recipe_for(const std::vector<PlannedUnit>& units, const Candidate& candidate) {
  Recipe recipe{candidate.units.front(), ""};
  std::set<model::Id> left(candidate.files.begin(), candidate.files.end());
  for (const auto& [index, include] : llvm::enumerate(units[recipe.unit].outline->includes)) {
    if ((include.is_library || llvm::is_contained(candidate.opening->includes, index)) &&
        left.erase(include.file) > 0) {
      recipe.text += "#include " + include.spelling + '\n';
    }
  }
  return recipe;
}

}  // namespace

std::vector<Recipe> plan_preambles(std::vector<PlannedUnit> units, std::size_t at_most) {
  std::vector<Candidate> candidates = group(units);
  for (Candidate& candidate : candidates) {
    find_common_files(units, candidate);
  }
  const auto gain = [&](const Candidate& candidate) { return gain_of(units, candidate); };
  std::vector<Recipe> recipes;
  while (recipes.size() < at_most) {
    const auto best = std::ranges::max_element(candidates, {}, gain);
    if (best == candidates.end() || gain(*best) == 0) {
      break;
    }
    recipes.push_back(recipe_for(units, *best));
    for (const std::size_t unit : best->units) {
      units[unit].saved = std::max(units[unit].saved, best->weight);
    }
  }
  return recipes;
}

}  // namespace vt::check
