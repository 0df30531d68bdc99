#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vt/woven.hpp>

namespace vt {

enum class LogLevel { info, warning, error };

// Gets one line at a time, without a newline, from any thread or fiber. What it throws is dropped.
using LogSink = std::function<void(LogLevel level, std::string_view message)>;

// Sends vtlimit's messages to `sink`. An empty one restores the default, standard error.
VT_API void set_log_sink(LogSink sink);

namespace detail {

// Call it with no lock held: the sink is users' code.
VT_API void log(LogLevel level, std::string_view message) noexcept;

// Users' text in double quotes, escaped so that it cannot end the quotes or the line.
VT_API std::string quote(std::string_view text);

}  // namespace detail
}  // namespace vt
