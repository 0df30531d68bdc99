// Tells, without parsing, that a text needs no weaving. Each test may cry wolf.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "launch/tokens.hpp"

namespace vt::launch {

bool may_hold_annotation(std::string_view text);

// Whether the text may define a function of one of these names. A name that starts with "::" is a
// member's, and is defined only after a "::". This misses a name that a macro pastes together; the
// check of the link then fails the build.
bool may_define(const Tokens& tokens, const std::vector<std::string>& names);

// The words of some texts from which macros could paste the name `semaphore_limit` together.
class LimitPieces {
 public:
  void add(const Tokens& tokens);
  bool spell_the_name() const;

 private:
  std::set<std::string> pieces_;
};

}  // namespace vt::launch
