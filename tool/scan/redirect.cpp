#include "scan/redirect.hpp"

#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/MapVector.h>

#include "scan/raw_text.hpp"

namespace vt::scan {
namespace {

// An include in a file's text, whether or not Clang took its branch.
struct Include {
  model::Span span;
  bool is_directive = true;
  LoggedFile* target = nullptr;  // If Clang knows the file.
  std::string path;              // Set if a copy of the includer would not find it by its name.
};

class Redirector {
 public:
  Redirector(const Unit& unit, FileLog& log) : unit_(unit), log_(log) {}

  model::Weaving run() {
    for (LoggedFile& file : log_.files()) {
      const model::SourceFile& source = file.source;
      if (!source.attributes.empty() || !source.wrappers.empty() || !source.traps.empty()) {
        copied_.try_emplace(&log_.files().front());
        copied_.try_emplace(&file);
      }
    }
    for (std::size_t at = 0; at < copied_.size(); ++at) {
      spread_from(*copied_.begin()[at].first);
    }
    model::Weaving weaving;
    for (const auto& [file, includes] : copied_) {
      model::SourceFile& source = weaving.files.emplace_back(std::move(file->source));
      source.text = unit_.sources.getBufferData(file->id);
      for (const Include& include : includes) {
        const auto* const copy = copied_.find(include.target);
        if (copy != copied_.end()) {
          source.redirects.push_back(
              {include.span, include.is_directive, copy - copied_.begin(), ""});
        } else if (!include.path.empty()) {
          source.redirects.push_back(
              {include.span, include.is_directive, std::nullopt, absolute(include.path)});
        }
      }
    }
    return weaving;
  }

 private:
  void spread_from(LoggedFile& file) {
    for (LoggedFile* includer : file.includers) {
      copied_.try_emplace(includer);
    }
    std::vector<Include> includes = includes_of(file);
    for (const Include& include : includes) {
      // Only a copy, with its #line, can keep a relative __FILE__.
      if (include.is_directive && include.target != nullptr && include.target->id.isValid() &&
          !include.path.empty() && !include.path.starts_with('/')) {
        copied_.try_emplace(include.target);
      }
    }
    copied_[&file] = std::move(includes);
  }

  std::vector<Include> includes_of(const LoggedFile& file) const {
    std::vector<Include> includes;
    for (const RawPart& part : lex_raw(unit_, file.id)) {
      const Tokens tokens = part.tokens;
      if (part.directive().starts_with("include") && tokens.size() > 2) {
        includes.push_back(read_directive(file, tokens));
        continue;
      }
      // A string in a condition is a file's name, even if a macro hides the __has_include.
      const bool is_condition = part.directive() == "if" || part.directive() == "elif";
      for (std::size_t at = 2; part.is_directive() && at < tokens.size(); ++at) {
        if (is_condition || word_of(tokens[at - 2]) == "__has_include") {
          Include probe{span_of(unit_, tokens[at]), false, nullptr, ""};
          look_beside(file, tokens[at], probe);
          includes.push_back(probe);
        }
      }
    }
    return includes;
  }

  Include read_directive(const LoggedFile& file, Tokens tokens) const {
    Include include{span_of(unit_, tokens.drop_front()), true, nullptr, ""};
    const bool is_next = word_of(tokens[1]) == "include_next";
    if (!is_next) {
      look_beside(file, tokens[2], include);
    }
    const auto seen = file.includes.find(span_of(unit_, tokens).begin);
    if (seen != file.includes.end()) {
      include.target = seen->second;
      // A name that a macro gives may be beside the includer, and so is given in full.
      const std::string& name = include.target->source.name;
      if (is_next ||
          (tokens[2].is(clang::tok::raw_identifier) && !include.target->source.is_system_header)) {
        include.path = name;
      }
    }
    return include;
  }

  void look_beside(const LoggedFile& file, const clang::Token& name, Include& include) const {
    if (name.isNot(clang::tok::string_literal)) {
      return;
    }
    const llvm::StringRef quoted(name.getLiteralData(), name.getLength());
    std::string path = path_beside(file.source.name, quoted.drop_front().drop_back());
    if (const auto entry = unit_.sources.getFileManager().getOptionalFileRef(path)) {
      include.target = log_.find(&entry->getFileEntry());
      include.path = std::move(path);
    }
  }

  std::string absolute(const std::string& path) const {
    llvm::SmallString<256> full(path);
    unit_.sources.getFileManager().makeAbsolutePath(full);
    return std::string(full);
  }

  const Unit& unit_;
  FileLog& log_;
  llvm::MapVector<LoggedFile*, std::vector<Include>> copied_;
};

}  // namespace

model::Weaving redirect_includes(const Unit& unit, FileLog& log) {
  return Redirector(unit, log).run();
}

}  // namespace vt::scan
