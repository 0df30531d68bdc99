// What the user sees. Progress and messages go to standard error.
#pragma once

#include <optional>
#include <string>

#include "tally.hpp"

namespace refresh {

// Whether progress is one line that is redrawn, as on a terminal, or a line each time, as in a log.
bool progress_is_redrawn();

void print_progress(const Tally& tally, std::optional<long> total);
void erase_progress();
void print_message(const std::string& message);

std::string summary_of(const Tally& tally, const std::string& failed_path);

}  // namespace refresh
