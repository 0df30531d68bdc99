#include "scan/weaving.hpp"

#include <clang/AST/Decl.h>
#include <clang/Basic/SourceManager.h>

#include <map>
#include <set>

#include "command/toolchain.hpp"
#include "scan/annotations.hpp"
#include "scan/coroutine.hpp"
#include "scan/fallback.hpp"
#include "scan/file_log.hpp"
#include "scan/redirect.hpp"
#include "scan/strip.hpp"
#include "scan/traps.hpp"
#include "scan/wrapper.hpp"

namespace vt::scan {
namespace {

void refuse_two_values(const Unit& unit) {
  struct First {
    int permits;
    clang::SourceLocation location;
  };
  std::map<std::string, First> firsts;
  std::set<clang::SourceLocation> reported;
  for (const auto* function :
       llvm::concat<const clang::FunctionDecl* const>(unit.limited, unit.instantiated)) {
    const model::Limit limit = *annotations_of(unit, *function).limit;
    if (!limit.permits || !limit.resource) {
      continue;
    }
    const clang::SourceLocation here = find_attributes(*function).limit.location();
    const First& first = firsts.try_emplace(*limit.resource, *limit.permits, here).first->second;
    if (first.permits != *limit.permits && reported.insert(here).second) {
      unit.error(here, "resource '" + *limit.resource + "' is given two limits, " +
                           llvm::Twine(*limit.permits) + " here and " + llvm::Twine(first.permits) +
                           " before; use one constant for both, or two resource names");
      unit.note(first.location, "the limit of " + llvm::Twine(first.permits) + " is here");
    }
  }
}

// One text can be several bodies, if a macro repeats its argument or a file is included twice. An
// edit would then change them all.
class BodyCounter {
 public:
  BodyCounter(const Unit& unit, FileLog& log) : unit_(unit), log_(log) {
    for (const clang::Token& token : unit.tokens.all()) {
      if (token.isOneOf(clang::tok::l_brace, clang::tok::kw_try)) {
        ++counts_[text_of(token.getLocation())];
      }
    }
  }

  bool is_repeated(const PlacedWrapper& placed) {
    const bool is_whole_macro = placed.wrapper.end && placed.first_token.isMacroID();
    return !is_whole_macro && counts_[text_of(placed.first_token)] > 1;
  }

 private:
  std::pair<const LoggedFile*, unsigned> text_of(clang::SourceLocation location) {
    const auto [file, offset] = unit_.sources.getDecomposedSpellingLoc(location);
    return {log_.find(unit_.sources, file), offset};
  }

  const Unit& unit_;
  FileLog& log_;
  llvm::DenseMap<std::pair<const LoggedFile*, unsigned>, int> counts_;
};

// A function may get its body from an alias, or from a friend defined in a class template.
void refuse_foreign_body(const Unit& unit, const clang::FunctionDecl& function) {
  const clang::FunctionDecl* definition = nullptr;
  if (!function.isDefined(definition, true)) {
    return;
  }
  const clang::FunctionDecl* pattern = definition->getInstantiatedFromMemberFunction();
  const bool is_friend_of_template =
      pattern != nullptr && pattern->getFriendObjectKind() && !find_attributes(*pattern).limit;
  if (definition->hasDefiningAttr() || is_friend_of_template) {
    unit.error(find_attributes(function).limit.location(),
               "'" + function.getQualifiedNameAsString() +
                   "' has no body of its own to limit; annotate the function that supplies it");
    unit.note(definition->getLocation(), "it is defined here");
  }
}

void add_wrappers(const Unit& unit, FileLog& log) {
  std::optional<BodyCounter> bodies;
  for (const clang::FunctionDecl* function : unit.limited) {
    if (!function->doesThisDeclarationHaveABody() && !function->hasSkippedBody()) {
      refuse_foreign_body(unit, *function);
      continue;
    }
    std::optional<PlacedWrapper> placed = describe_wrapper(unit, *function);
    if (!placed) {
      continue;
    }
    if (!bodies) {
      bodies.emplace(unit, log);
    }
    if (bodies->is_repeated(*placed)) {
      unit.error(function->getLocation(),
                 "'" + placed->wrapper.function +
                     "' cannot be limited, because a macro or a second #include repeats the text "
                     "of its body; call a limited function from it instead");
    }
    log.find(unit.sources, placed->file)->source.wrappers.push_back(std::move(placed->wrapper));
  }
}

// The compiler's own headers differ from Clang's by design.
std::vector<std::string> without_system_headers(std::vector<std::string> files,
                                                const command::Toolchain& toolchain) {
  std::erase_if(files, [&](const std::string& file) {
    return llvm::any_of(toolchain.system_includes,
                        [&](const std::string& folder) { return file.starts_with(folder + '/'); });
  });
  return files;
}

}  // namespace

ScannedUnit scan_for_weaving(const command::CompileCommand& command,
                             const WeavingOptions& options) {
  const command::Toolchain& toolchain = command::toolchain_of(command);
  ScannedUnit scanned;
  FileLog log;
  ParseOptions parse_options;
  parse_options.skip_bodies = true;
  parse_options.colour = options.colour;
  parse_options.prepare = [&](clang::Preprocessor& preprocessor) {
    log.listen_to(preprocessor, toolchain.is_clang());
  };
  const auto use = [&](Unit& unit) {
    refuse_two_values(unit);
    refuse_reentry(unit);
    add_wrappers(unit, log);
    for (const clang::FunctionDecl* function : unit.instantiated) {
      check_fallback_result(unit, *function);
    }
    strip_attributes(unit, log);
    set_traps(unit, log, without_system_headers(options.compiler_files, toolchain));
    scanned.weaving = redirect_includes(unit, log);
    if (options.also && !unit.has_errors()) {
      options.also(unit);
    }
  };
  scanned.result = parse(command, use, parse_options);
  return scanned;
}

}  // namespace vt::scan
