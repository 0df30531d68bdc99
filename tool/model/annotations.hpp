// What the attributes say about one function, as plain values.
#pragma once

#include <compare>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>

namespace vt::model {

// Where something is written. For text that a macro produced, where the macro is used.
struct Place {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  std::string text() const {
    return file + ':' + std::to_string(line) + ':' + std::to_string(column);
  }

  auto operator<=>(const Place&) const = default;
};

inline constexpr int kMaxPermits = std::numeric_limits<int>::max();

// Timeouts are nanoseconds, or one of these.
inline constexpr std::int64_t kNoWait = 0;
inline constexpr std::int64_t kForever = std::numeric_limits<std::int64_t>::max();

// [[vt::semaphore_limit]]. A value is absent if it depends on a template parameter; the template's
// instantiations have it.
struct Limit {
  std::optional<int> permits;
  std::optional<std::string> resource;
  std::optional<std::int64_t> timeout;
  Place place;
  bool from_class = false;

  bool is_dependent() const { return !permits || !resource || !timeout; }
};

// [[vt::fallback]]
struct Fallback {
  std::string name;  // As written.
  Place place;
};

// [[vt::downstream]]. The resource is absent if it depends on a template parameter.
struct Downstream {
  std::optional<std::string> resource;
  Place place;
  bool from_class = false;
};

// [[vt::allow_unlimited]]
struct Waiver {
  std::string reason;
  Place place;
  bool from_class = false;
};

struct Annotations {
  std::optional<Limit> limit;
  std::optional<Fallback> fallback;
  std::optional<Downstream> downstream;
  std::optional<Waiver> allow_unlimited;
};

}  // namespace vt::model
