#include "check/units.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <stdexcept>
#include <utility>

// After <utility>, which it uses and does not include.
#include <llvm/Support/thread.h>

#include "check/cache.hpp"
#include "scan/attributes.hpp"
#include "scan/summary/summarise.hpp"

namespace vt::check {
namespace {

// Clang and the reader of bodies both recurse as deep as an expression is long.
constexpr std::optional<unsigned> kStackBytes = 256U << 20;
constexpr int kKeptBytes = 256 << 20;

class Summariser {
 public:
  Summariser(const model::Catalogue& catalogue, const SummaryOptions& options)
      : catalogue_(catalogue), options_(options) {
    if (!options.cache.empty()) {
      cache_.emplace(options.cache, catalogue);
    }
  }

  // Returns the unit's errors, if it has any.
  std::string summarise(Unit& unit) {
    std::optional<model::Summary> summary = cache_ ? cache_->load(unit.command) : std::nullopt;
    const bool was_cached = summary.has_value();
    if (!was_cached) {
      scan::Summarised fresh = scan::summarise(unit.command, catalogue_);
      if (!fresh.summary) {
        return fresh.errors + '\n';
      }
      summary = std::move(fresh.summary);
      save(unit, *summary);
    }
    unit.summary = std::move(*summary);
    unit.summary.inputs = std::vector<model::Input>();
    const std::scoped_lock lock(mutex_);
    options_.on_unit(unit, was_cached);
    return {};
  }

 private:
  void save(const Unit& unit, model::Summary& summary) {
    try {
      if (cache_) {
        cache_->save(unit.command, summary);
      }
    } catch (const std::system_error& error) {
      const std::scoped_lock lock(mutex_);
      if (!std::exchange(has_warned_, true)) {
        options_.on_warning(std::string("the next run will be slow too: ") + error.what());
      }
    }
  }

  const model::Catalogue& catalogue_;
  const SummaryOptions& options_;
  std::optional<Cache> cache_;
  std::mutex mutex_;  // Guards the callbacks and has_warned_.
  bool has_warned_ = false;
};

// Largest first, so that no long parse starts when the other threads have run out of work.
std::vector<std::size_t> order_of_work(const std::vector<Unit>& units) {
  std::vector<std::pair<std::uintmax_t, std::size_t>> sizes;
  for (std::size_t index = 0; index < units.size(); ++index) {
    std::error_code ignored;  // The parse will name a missing file.
    sizes.emplace_back(std::filesystem::file_size(units[index].file, ignored), index);
  }
  std::ranges::sort(sizes, std::greater());
  std::vector<std::size_t> order;
  order.reserve(sizes.size());
  for (const auto& [size, index] : sizes) {
    order.push_back(index);
  }
  return order;
}

void throw_if_failed(const std::vector<Unit>& units, const std::vector<std::string>& errors) {
  std::string report;
  std::size_t failures = 0;
  for (std::size_t index = 0; index < units.size(); ++index) {
    if (!errors[index].empty()) {
      ++failures;
      report += "\n" + units[index].file + " does not parse:\n" + errors[index];
    }
  }
  if (failures > 0) {
    throw std::runtime_error(
        std::to_string(failures) + " of " + std::to_string(units.size()) +
        " units could not be analysed, so nothing is proved\n" + report +
        "If a header is generated, build first. To leave a unit out, exclude it in vtlimit.toml.");
  }
}

}  // namespace

void summarise_all(std::vector<Unit>& units, const model::Catalogue& catalogue,
                   const SummaryOptions& options) {
  scan::register_attributes();
  // Each parse would otherwise give its memory back, for the next to fault in again.
  mallopt(M_MMAP_THRESHOLD, kKeptBytes / 8);
  mallopt(M_TRIM_THRESHOLD, kKeptBytes);
  mallopt(M_TOP_PAD, kKeptBytes);
  Summariser summariser(catalogue, options);
  const std::vector<std::size_t> order = order_of_work(units);
  std::vector<std::string> errors(units.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t turn = next++; turn < order.size(); turn = next++) {
      const std::size_t index = order[turn];
      try {
        errors[index] = summariser.summarise(units[index]);
      } catch (const std::exception& error) {
        errors[index] = error.what() + std::string("\n");
      }
    }
  };
  std::vector<llvm::thread> threads;
  while (threads.size() < std::min<std::size_t>(options.jobs, units.size())) {
    threads.emplace_back(kStackBytes, work);
  }
  for (llvm::thread& thread : threads) {
    thread.join();
  }
  throw_if_failed(units, errors);
}

}  // namespace vt::check
