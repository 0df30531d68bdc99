// The preambles of one run. model/preamble.hpp says what one is.
#pragma once

#include <atomic>
#include <map>
#include <optional>
#include <vector>

#include "check/cache.hpp"
#include "check/units.hpp"

namespace vt::check {

// The most that a run keeps in memory, and the most that the cache keeps on disk.
inline constexpr std::size_t kMaxPreambleBytes = 512 << 20;

class Preambles {
 public:
  // `cache` may be null.
  Preambles(scan::Workspace& workspace, const Cache* cache)
      : workspace_(workspace), cache_(cache) {}

  // Loads or makes what a sample of the units can share. Returns those that it made.
  std::vector<scan::Precompiled*> prepare(const std::vector<Unit*>& units, unsigned threads);

  // Absent if no preamble serves the unit. Several threads may call this, once for each unit.
  std::optional<model::Summary> summarise(const Unit& unit);

 private:
  std::vector<const Unit*> outline_sample(const std::vector<Unit*>& units, unsigned threads);
  scan::Precompiled* keep(scan::Precompiled precompiled);
  const scan::Precompiled* best_for(const model::Outline& outline) const;

  scan::Workspace& workspace_;
  const Cache* cache_;
  std::map<const Unit*, std::optional<model::Outline>> sample_;
  std::vector<std::unique_ptr<scan::Precompiled>> kept_;
  std::size_t kept_bytes_ = 0;
  // For each that is kept: the parses after it that counted, less those that did not.
  std::map<const scan::Precompiled*, std::atomic<int>> scores_;
};

}  // namespace vt::check
