#include "job.hpp"

#include <exception>

#include "item.hpp"

namespace refresh {

Job::Job(const Options& options)
    : urls_(options.urls),
      shop_(options.max_requests, options.http_timeout),
      prices_(options.database, options.db_timeout),
      tally_(options.failed) {}

std::optional<Line> Job::next() {
  return stopping_ ? std::nullopt : urls_.next();
}

void Job::refresh(const Line& line) {
  const auto start = Clock::now();
  try {
    const long long id = id_of(line.url);
    const Offer offer = offer_on(shop_.fetch(line.url));
    prices_.upsert(id, offer);
    tally_.add_success(Clock::now() - start);
  } catch (const std::exception& error) {  // vt::Rejected is one too.
    tally_.add_failure(line.url, urls_.place_of(line.number) + ": " + error.what());
  }
}

}  // namespace refresh
