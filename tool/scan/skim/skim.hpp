// Spares Clang the declarations that weaving does not need, which are nearly all of a unit.
//
//   preprocess the whole unit -> outline its declarations -> select those needed -> parse those
//
// Only the parser is spared: the logs of tokens and files are those of the whole unit. The
// selection holds every annotation, and everything that has the name of an annotated function. What
// else it holds is a guess by names, so a skim that meets any error is thrown away, and the unit is
// read again in the ordinary way.
#pragma once

#include "scan/skim/select.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

class Skim {
 public:
  // Stands in for clang::ParseAST. The preprocessor must be feeding `log`.
  void parse(clang::Sema& sema, TokenLog& log);

  // Whether no limited function of the parsed unit can have a definition that was left out, or that
  // was mistaken for another overload.
  bool covers(const Unit& unit) const;

 private:
  Selection selection_;
};

}  // namespace vt::scan
