#include "report.hpp"

#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <sstream>

namespace refresh {
namespace {

constexpr long kBarWidth = 20;

std::string line_eraser() {
  return progress_is_redrawn() ? "\r\x1b[K" : "";
}

long done(const Tally& tally) {
  return tally.succeeded() + tally.failed();
}

double rate(const Tally& tally) {
  return static_cast<double>(done(tally)) / tally.elapsed().count();
}

}  // namespace

bool progress_is_redrawn() {
  return isatty(STDERR_FILENO) != 0;
}

void print_progress(const Tally& tally, std::optional<long> total) {
  const long count = done(tally);
  std::ostringstream line;
  line << line_eraser() << std::fixed << std::setprecision(0);
  if (total > 0) {
    const long filled = std::min(kBarWidth, kBarWidth * count / *total);
    line << '[' << std::string(filled, '#') << std::string(kBarWidth - filled, '.') << "] " << count
         << '/' << *total;
  } else {
    line << count;
  }
  line << ", " << tally.failed() << " failed, " << rate(tally) << "/s";
  if (total >= count && count > 0) {
    const auto left = static_cast<long>(static_cast<double>(*total - count) / rate(tally));
    line << ", " << left / 60 << ':' << std::setw(2) << std::setfill('0') << left % 60 << " left";
  }
  std::cerr << line.str() + (progress_is_redrawn() ? "" : "\n");
}

void erase_progress() {
  std::cerr << line_eraser();
}

void print_message(const std::string& message) {
  std::cerr << line_eraser() + message + '\n';
}

std::string summary_of(const Tally& tally, const std::string& failed_path) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << tally.succeeded() << " stored, " << tally.failed()
       << " failed in " << tally.elapsed().count() << " s (" << std::setprecision(0) << rate(tally)
       << " URLs/s)\n";
  if (tally.succeeded() != 0) {
    text << "Latency: p50 " << tally.percentile(0.5).count() * 1000 << " ms, p99 "
         << tally.percentile(0.99).count() * 1000 << " ms\n";
  }
  if (tally.failed() != 0) {
    text << "The URLs that failed are in " << failed_path << '\n';
  }
  return text.str();
}

}  // namespace refresh
