#include "scan/unit.hpp"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Preprocessor.h>

namespace vt::scan {
namespace {

void report(const Unit& unit, clang::DiagnosticsEngine::Level level, clang::SourceLocation location,
            const llvm::Twine& message) {
  clang::DiagnosticsEngine& engine = unit.sources.getDiagnostics();
  engine.Report(location, engine.getCustomDiagID(level, "%0")) << message.str();
}

}  // namespace

model::Place Unit::place(clang::SourceLocation location) const {
  const clang::PresumedLoc presumed = sources.getPresumedLoc(sources.getExpansionLoc(location));
  if (presumed.isInvalid()) {
    return {};
  }
  return {presumed.getFilename(), presumed.getLine(), presumed.getColumn()};
}

std::string Unit::spelling(Tokens run) const {
  std::string text;
  for (const clang::Token& token : run) {
    if (!text.empty() && (token.hasLeadingSpace() || token.isAtStartOfLine())) {
      text += ' ';
    }
    text += preprocessor.getSpelling(token);
  }
  return text;
}

bool Unit::has_errors() const {
  return sources.getDiagnostics().hasErrorOccurred();
}

void Unit::error(clang::SourceLocation location, const llvm::Twine& message) const {
  report(*this, clang::DiagnosticsEngine::Error, location, message);
}

void Unit::note(clang::SourceLocation location, const llvm::Twine& message) const {
  report(*this, clang::DiagnosticsEngine::Note, location, message);
}

}  // namespace vt::scan
