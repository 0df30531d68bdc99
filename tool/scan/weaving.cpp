#include "scan/weaving.hpp"

#include <clang/AST/Decl.h>
#include <clang/Frontend/CompilerInvocation.h>

#include <map>
#include <set>

#include "command/toolchain.hpp"
#include "scan/annotations.hpp"
#include "scan/coroutine.hpp"
#include "scan/file_log.hpp"
#include "scan/redirect.hpp"
#include "scan/separation.hpp"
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
  parse_options.skim = options.skim;
  parse_options.colour = options.colour;
  // The process is about to end.
  parse_options.configure = [](clang::CompilerInvocation& invocation, FileSystem& /*files*/) {
    invocation.getFrontendOpts().DisableFree = true;
  };
  parse_options.prepare = [&](clang::Preprocessor& preprocessor) {
    log.listen_to(preprocessor, toolchain.is_clang());
  };
  const auto use = [&](Unit& unit) {
    refuse_two_values(unit);
    refuse_reentry(unit);
    refuse_separable_limits(unit, log);
    add_wrappers(unit, log);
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
