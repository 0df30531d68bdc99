#include "scan/strip.hpp"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/Regex.h>

namespace vt::scan {
namespace {

using clang::CharSourceRange;
using clang::SourceLocation;

// The one stretch of a file, or of a macro's definition, that spells the tokens. Invalid if none
// does.
CharSourceRange spelled_range(const Unit& unit, Tokens tokens) {
  const clang::SourceManager& sources = unit.sources;
  SourceLocation first = tokens.front().getLocation();
  SourceLocation last = tokens.back().getLocation();
  while (sources.isMacroArgExpansion(first) && sources.isMacroArgExpansion(last)) {
    first = sources.getImmediateSpellingLoc(first);
    last = sources.getImmediateSpellingLoc(last);
  }
  if (sources.getFileID(first) != sources.getFileID(last) || last < first) {
    return {};
  }
  const auto length = static_cast<int>(tokens.back().getLength());
  return CharSourceRange::getCharRange(sources.getSpellingLoc(first),
                                       sources.getSpellingLoc(last).getLocWithOffset(length));
}

// The use of a macro that is nothing but the tokens.
CharSourceRange used_range(const Unit& unit, Tokens tokens) {
  return clang::Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(tokens.front().getLocation(), tokens.back().getLocation()),
      unit.sources, unit.preprocessor.getLangOpts());
}

bool mark(const Unit& unit, FileLog& log, CharSourceRange range) {
  // A directive inside the range may offer the user's compiler other text.
  static const llvm::Regex directive("[^\\\r]\r?\n[ \t]*#");
  LoggedFile* file =
      range.isValid() ? log.find(unit.sources, unit.sources.getFileID(range.getBegin())) : nullptr;
  if (file == nullptr || directive.match(clang::Lexer::getSourceText(
                             range, unit.sources, unit.preprocessor.getLangOpts()))) {
    return false;
  }
  file->source.attributes.push_back(
      {unit.sources.getFileOffset(range.getBegin()), unit.sources.getFileOffset(range.getEnd())});
  return true;
}

}  // namespace

void strip_attributes(const Unit& unit, FileLog& log) {
  for (const WrittenAttribute& written : unit.tokens.attributes()) {
    // A macro's definition is edited in preference to its use: the user's compiler may define it
    // otherwise. Only a macro from the command line has no definition to edit.
    const bool alone = !written.shares_specifier;
    if ((alone && mark(unit, log, spelled_range(unit, written.specifier))) ||
        mark(unit, log, spelled_range(unit, written.tokens)) ||
        (alone && mark(unit, log, used_range(unit, written.specifier))) ||
        mark(unit, log, used_range(unit, written.tokens))) {
      continue;
    }
    unit.error(written.location,
               "vt::" + written.name +
                   " is split by a directive or pieced together by macros; write the whole "
                   "attribute in one place");
  }
}

}  // namespace vt::scan
