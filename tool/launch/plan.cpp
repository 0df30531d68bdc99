#include "launch/plan.hpp"

#include <sstream>

namespace vt::launch {

// Fields end in a zero byte, which no path holds.
Plan Plan::parse(std::string_view text) {
  std::istringstream fields{std::string(text)};
  Plan plan;
  plan.is_for_clang = fields.get() == 'c';
  std::getline(fields, plan.prelude, '\0');
  for (std::string kind; std::getline(fields, kind, '\0');) {
    Copy& copy = (kind == "forced" ? plan.forced : plan.copies).emplace_back();
    std::getline(fields, copy.original, '\0');
    std::getline(fields, copy.woven, '\0');
  }
  return plan;
}

std::string Plan::text() const {
  std::string fields = (is_for_clang ? 'c' : 'g') + prelude + '\0';
  const auto add = [&](const std::string& kind, const std::vector<Copy>& list) {
    for (const Copy& copy : list) {
      fields += kind + '\0' + copy.original + '\0' + copy.woven + '\0';
    }
  };
  add("copy", copies);
  add("forced", forced);
  return fields;
}

}  // namespace vt::launch
