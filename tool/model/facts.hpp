// What a unit tells the check of the link.
#pragma once

#include <compare>
#include <string>

namespace vt::model {

struct Fact {
  enum class Kind : char {
    kDeclared = 'D',    // `subject` is the symbol of a limited function, and `detail` its name.
    kWoven = 'W',       // The same, and the unit defines it with its limit.
    kInterposed = 'I',  // The same, and the unit has a wrapper for the calls to it.
    kResource = 'R',    // `subject` is a resource, and `detail` its limit.
  };

  Kind kind = Kind::kDeclared;
  std::string subject;
  std::string detail;
  std::string place;  // Of the annotation, as FILE:LINE:COLUMN.

  auto operator<=>(const Fact&) const = default;
};

}  // namespace vt::model
