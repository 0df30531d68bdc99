#include "check/units.hpp"

#include <mutex>
#include <stdexcept>

#include "check/cache.hpp"
#include "check/parallel.hpp"
#include "check/preambles.hpp"
#include "command/toolchain.hpp"
#include "scan/attributes.hpp"

namespace vt::check {
namespace {

// Largest first, so that no long parse starts when the other threads have run out of work.
void sort_by_size(std::vector<Unit*>& units) {
  std::map<const Unit*, std::uintmax_t> sizes;
  for (const Unit* unit : units) {
    std::error_code ignored;  // The parse will name a missing file.
    sizes[unit] = std::filesystem::file_size(unit->file, ignored);
  }
  std::ranges::sort(units, std::greater(), [&](const Unit* unit) { return sizes.at(unit); });
}

class Summariser {
 public:
  Summariser(const model::Catalogue& catalogue, const SummaryOptions& options)
      : options_(options), workspace_(catalogue) {
    if (!options.cache.empty()) {
      cache_.emplace(options.cache, workspace_);
    }
  }

  // Returns the errors of the units that have any.
  std::map<const Unit*, std::string> summarise(std::vector<Unit*> units) {
    units = unfinished_by(units, [&](Unit& unit) { return load(unit); });
    Preambles preambles(workspace_, cache_ ? &*cache_ : nullptr);
    if (options_.shares_preambles) {
      for (scan::Precompiled* made : preambles.prepare(units, options_.jobs)) {
        save([&](const Cache& cache) {
          cache.save(*made);
          cache.trim_preambles(kMaxPreambleBytes);
        });
      }
    }
    sort_by_size(units);
    unfinished_by(units, [&](Unit& unit) {
      parse(unit, preambles);
      return true;
    });
    return std::move(errors_);
  }

 private:
  // Returns the units for which the step returns false. One for which it throws has failed.
  std::vector<Unit*> unfinished_by(std::vector<Unit*> units,
                                   const std::function<bool(Unit&)>& step) {
    in_parallel(options_.jobs, units.size(), [&](std::size_t index) {
      try {
        if (!step(*units[index])) {
          return;
        }
      } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        errors_[units[index]] = error.what();
      }
      units[index] = nullptr;
    });
    std::erase(units, nullptr);
    return units;
  }

  bool load(Unit& unit) {
    command::toolchain_of(unit.command);  // So that a compiler that cannot be run fails here.
    std::optional<model::Summary> summary = cache_ ? cache_->load(unit.command) : std::nullopt;
    if (summary) {
      finish(unit, std::move(*summary), Origin::kCache);
    }
    return summary.has_value();
  }

  void parse(Unit& unit, Preambles& preambles) {
    scan::Summarised fresh{preambles.summarise(unit), ""};
    const Origin origin = fresh.summary ? Origin::kPreamble : Origin::kSource;
    if (!fresh.summary) {
      fresh = scan::summarise(unit.command, workspace_);
    }
    if (!fresh.summary) {
      throw std::runtime_error(fresh.errors);
    }
    save([&](const Cache& cache) { cache.save(unit.command, *fresh.summary); });
    finish(unit, std::move(*fresh.summary), origin);
  }

  void finish(Unit& unit, model::Summary summary, Origin origin) {
    unit.summary = std::move(summary);
    unit.summary.inputs = std::vector<model::Input>();
    const std::scoped_lock lock(mutex_);
    options_.on_unit(unit, origin);
  }

  void save(const std::function<void(const Cache&)>& write) {
    try {
      if (cache_) {
        write(*cache_);
      }
    } catch (const std::system_error& error) {
      const std::scoped_lock lock(mutex_);
      if (!std::exchange(has_warned_, true)) {
        options_.on_warning(std::string("the next run will be slow too: ") + error.what());
      }
    }
  }

  const SummaryOptions& options_;
  scan::Workspace workspace_;
  std::optional<Cache> cache_;
  std::mutex mutex_;  // Guards the callbacks, errors_ and has_warned_.
  std::map<const Unit*, std::string> errors_;
  bool has_warned_ = false;
};

}  // namespace

void summarise_all(std::vector<Unit>& units, const model::Catalogue& catalogue,
                   const SummaryOptions& options) {
  scan::register_attributes();
  std::vector<Unit*> all;
  all.reserve(units.size());
  for (Unit& unit : units) {
    all.push_back(&unit);
  }
  const auto errors = Summariser(catalogue, options).summarise(all);
  if (errors.empty()) {
    return;
  }
  std::string report = std::to_string(errors.size()) + " of " + std::to_string(units.size()) +
                       " units could not be analysed, so nothing is proved\n";
  for (const auto& [unit, error] : errors) {
    report += "\n" + unit->file + " does not parse:\n" + error + '\n';
  }
  throw std::runtime_error(
      report +
      "If a header is generated, build first. To leave a unit out, exclude it in vtlimit.toml.");
}

}  // namespace vt::check
