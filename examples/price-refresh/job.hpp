#pragma once

#include <atomic>
#include <optional>

#include "options.hpp"
#include "price_table.hpp"
#include "shop.hpp"
#include "tally.hpp"
#include "url_file.hpp"

namespace refresh {

// One run over a file of URLs.
class Job {
 public:
  // Throws if a file cannot be opened, or the database cannot be used.
  explicit Job(const Options& options);

  // The next URL, or nothing at the end of the file or after stop(). One caller at a time.
  std::optional<Line> next();

  // Fetches a page and stores its price. A failure is recorded, and touches no other item.
  void refresh(const Line& line);

  // From any thread. Items that have begun go on to their end.
  void stop() { stopping_ = true; }

  const UrlFile& urls() const { return urls_; }
  Tally& tally() { return tally_; }

 private:
  UrlFile urls_;
  Shop shop_;
  PriceTable prices_;
  Tally tally_;
  std::atomic<bool> stopping_{false};
};

}  // namespace refresh
