#pragma once

#include <string>
#include <string_view>

namespace vt::metrics {

// Prometheus drops a whole scrape for one label that is not UTF-8, so stray bytes become \xNN.
std::string label_value(std::string_view text);

}  // namespace vt::metrics
