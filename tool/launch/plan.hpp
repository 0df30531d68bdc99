// What `vtlimit-clang rewrite` tells the launcher: which copies it wrote, and of what.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace vt::launch {

struct Copy {
  std::string original;
  std::string woven;
};

struct Plan {
  static Plan parse(std::string_view text);
  std::string text() const;

  bool is_for_clang = false;
  std::string prelude;
  std::vector<Copy> copies;  // The main file is first. Empty if the unit needs no weaving.
  std::vector<Copy> forced;  // For each value of -include that has a copy.
};

}  // namespace vt::launch
