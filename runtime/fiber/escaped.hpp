#pragma once

#include <exception>
#include <string>
#include <vt/log.hpp>

namespace vt::detail {

// Logs an exception that nobody is there to catch. `who` is the subject of the sentence.
inline void log_escaped(const std::string& who, const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    log(LogLevel::error, who + " ended with the exception " + quote(known.what()));
  } catch (...) {
    log(LogLevel::error, who + " ended with an exception");
  }
}

}  // namespace vt::detail
