// How one unit is to be compiled. `vtlimit-clang rewrite` writes it, and the launcher reads it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "command/process.hpp"

namespace vt::launch {

struct Copy {
  std::string original;
  std::string woven;
};

// A header whose limits are all on declarations of functions that are defined elsewhere.
struct DeclaringHeader {
  static DeclaringHeader parse(std::string_view text);
  std::string text() const;

  std::string path;
  command::Words names;  // As may_define() takes them.
  std::string facts;     // Code that tells the check of the link of those functions.
  std::string blanked;   // Its text, with spaces for the attributes.
};

struct Plan {
  static Plan unread();
  static Plan parse(std::string_view text);
  std::string text() const;

  std::string prelude;       // To be given to -include. Empty if the unit needs no weaving.
  std::vector<Copy> copies;  // If there are any, the main file is first.
  std::vector<Copy> forced;  // For each value of -include that has a copy.
  std::vector<Copy> shown;   // Files in whose place Clang is to read another, by the same name.

  bool is_unread = false;  // No text that it reads looks like an annotation, so it was not parsed.

  std::string first_limited;  // The name of a limited function that the unit defines, if any.
  std::string first_place;    // Where it is.
  std::vector<DeclaringHeader> headers;
};

}  // namespace vt::launch
