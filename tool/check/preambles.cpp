#include "check/preambles.hpp"

#include <mutex>

#include "check/parallel.hpp"
#include "check/preamble_plan.hpp"

namespace vt::check {
namespace {

// The plan is made from this many units, so that its cost does not grow with the project.
constexpr std::size_t kSampleSize = 128;
constexpr std::size_t kMaxNewPreambles = 16;
// A parse that does not count is time lost, so a preamble with this score is given up.
constexpr int kWorstScore = -2;

}  // namespace

std::vector<scan::Precompiled*> Preambles::prepare(const std::vector<Unit*>& units,
                                                   unsigned threads) {
  if (units.size() <= kCostInParses && (cache_ == nullptr || !cache_->has_preambles())) {
    return {};
  }
  const std::vector<const Unit*> sample = outline_sample(units, threads);
  std::set<std::uint64_t> loaded;
  std::vector<PlannedUnit> planned;
  for (const Unit* unit : sample) {
    const model::Outline& outline = *sample_.at(unit);
    if (cache_ != nullptr && loaded.insert(outline.options).second) {
      for (scan::Precompiled& cached : cache_->load_preambles(outline.options)) {
        keep(std::move(cached));
      }
    }
    const scan::Precompiled* best = best_for(outline);
    planned.push_back({&outline, best != nullptr ? model::saving(best->preamble, outline) : 0});
  }
  const std::vector<Recipe> recipes = plan_preambles(planned, kMaxNewPreambles);
  std::mutex mutex;  // Guards `made` and keep().
  std::vector<scan::Precompiled*> made;
  in_parallel(threads, recipes.size(), [&](std::size_t index) {
    const Recipe& recipe = recipes[index];
    const model::Outline& outline = *planned[recipe.unit].outline;
    auto fresh = scan::precompile(sample[recipe.unit]->command, outline, recipe.text, workspace_);
    const std::scoped_lock lock(mutex);
    if (fresh && model::saving(fresh->preamble, outline) > 0) {
      if (scan::Precompiled* kept = keep(std::move(*fresh))) {
        made.push_back(kept);
      }
    }
  });
  return made;
}

std::optional<model::Summary> Preambles::summarise(const Unit& unit) {
  if (kept_.empty()) {
    return std::nullopt;
  }
  const auto sampled = sample_.find(&unit);
  const std::optional<model::Outline> outline = sampled != sample_.end()
                                                    ? std::move(sampled->second)
                                                    : scan::outline(unit.command, workspace_);
  const scan::Precompiled* best = outline ? best_for(*outline) : nullptr;
  if (best == nullptr) {
    return std::nullopt;
  }
  auto summary = scan::summarise_after(*best, unit.command, *outline, workspace_);
  scores_.at(best) += summary ? 1 : -1;
  return summary;
}

// Returns the units of the sample that have an outline.
std::vector<const Unit*> Preambles::outline_sample(const std::vector<Unit*>& units,
                                                   unsigned threads) {
  const std::size_t size = std::min(units.size(), kSampleSize);
  std::vector<const Unit*> sample;
  for (std::size_t index = 0; index < size; ++index) {
    sample.push_back(units[index * units.size() / size]);
    sample_.try_emplace(sample.back());
  }
  in_parallel(threads, size, [&](std::size_t index) {
    sample_.at(sample[index]) = scan::outline(sample[index]->command, workspace_);
  });
  std::erase_if(sample, [&](const Unit* unit) { return !sample_.at(unit); });
  return sample;
}

// Null if there is no room.
scan::Precompiled* Preambles::keep(scan::Precompiled precompiled) {
  const std::size_t bytes = precompiled.ast->getBufferSize();
  if (kept_bytes_ + bytes > kMaxPreambleBytes) {
    return nullptr;
  }
  kept_bytes_ += bytes;
  kept_.push_back(std::make_unique<scan::Precompiled>(std::move(precompiled)));
  scores_.try_emplace(kept_.back().get(), 0);
  return kept_.back().get();
}

const scan::Precompiled* Preambles::best_for(const model::Outline& outline) const {
  const scan::Precompiled* best = nullptr;
  std::size_t most = 0;
  for (const auto& one : kept_) {
    const std::size_t saved = model::saving(one->preamble, outline);
    if (saved > most && scores_.at(one.get()) > kWorstScore) {
      best = one.get();
      most = saved;
    }
  }
  return best;
}

}  // namespace vt::check
