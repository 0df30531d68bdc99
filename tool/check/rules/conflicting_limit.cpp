#include "check/rules.hpp"

namespace vt::check {

void find_conflicting_limits(const Program& program, Findings& findings) {
  for (const auto& [resource, places] : program.limits()) {
    const model::Limit& first = *places.begin()->second.front();
    const std::string expected = std::to_string(*first.permits);
    for (const auto& [place, limits] : places) {
      // A template, or a constant that differs between units, gives one place several values.
      for (const model::Limit* limit : limits) {
        if (limit->permits == first.permits) {
          continue;
        }
        Finding finding{&kConflictingLimit, place,
                        literal(resource) + " has the limit " + std::to_string(*limit->permits) +
                            " here and " + expected + " elsewhere",
                        "", resource};
        finding.notes.push_back(
            {first.place, "it is " + expected + " here; name one constant in both places"});
        findings.push_back(std::move(finding));
        break;
      }
    }
  }
}

}  // namespace vt::check
