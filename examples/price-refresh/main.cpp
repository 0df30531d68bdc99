// price-refresh: fetches each URL in a file, and stores the page's price and stock in MariaDB.
//
//   run_all.cpp      a fiber for each URL, with back-pressure
//   job.cpp          what is done for one URL
//   shop.hpp         the HTTP client, and its limit
//   price_table.hpp  the database client, and its limit
#include <csignal>
#include <exception>
#include <iostream>

#include "descriptors.hpp"
#include "job.hpp"
#include "options.hpp"
#include "report.hpp"
#include "run_all.hpp"
#include "watcher.hpp"

namespace refresh {
namespace {

constexpr int kSomeFailed = 1;
constexpr int kCouldNotRun = 2;
constexpr int kSignalled = 128;

int run(const Options& options) {
  std::signal(SIGPIPE, SIG_IGN);
  reserve_descriptors(options.max_requests);
  Job job(options);
  Watcher watcher(job);
  run_all(job, options.in_flight);
  const int signal = watcher.finish();

  std::cout << summary_of(job.tally(), options.failed);
  if (signal != 0) {
    std::cout << "Stopped: nothing after " << job.urls().place_of(job.urls().lines_read())
              << " was tried\n";
  }
  job.tally().require_failures_saved();
  if (signal != 0) {
    return kSignalled + signal;
  }
  return job.tally().failed() != 0 ? kSomeFailed : 0;
}

}  // namespace
}  // namespace refresh

int main(int argc, char** argv) {
  try {
    const auto options = refresh::parse_options(argc, argv);
    return options ? refresh::run(*options) : 0;
  } catch (const std::exception& error) {
    std::cerr << "price-refresh: " << error.what() << '\n';
    return refresh::kCouldNotRun;
  }
}
