#include "launch/launch.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <stdexcept>

#include "command/compile_command.hpp"
#include "launch/c_sources.hpp"
#include "launch/compile.hpp"
#include "launch/declarations.hpp"
#include "launch/link.hpp"
#include "launch/planner.hpp"
#include "launch/work_folder.hpp"

namespace vt::launch {
namespace {

namespace fs = std::filesystem;
using command::Argument;
using command::CompileCommand;
using command::Role;
using command::Words;

constexpr const char* kUsage = R"(Usage: vtlimit weave [OPTION] -- COMPILER ARGUMENT...

Compiles as COMPILER would, with every annotated function limited. Put it before every GCC or Clang
command of a build, and link with libvtlimit_core. Sources are not modified: the woven text goes in
a folder beside the output, named OUTPUT.vt.

A command that links fails if a limited function was compiled without its limit, or if a resource
is given two limits.

Options:
  --print        Show the woven text of each file that changes, instead of compiling
  --guard=NAME   For the library NAME, which is not woven: fail if it defines a limited function

Compiler arguments that it acts on:
  -DVT_WOVEN=1    The link goes through `vtlimit weave` too. Most units then need no parse
  -DVT_INTERPOSE  The source redeclares functions of other libraries: compile wrappers for them

Example:
  vtlimit weave -- g++ -c service.cpp -o service.o
  vtlimit weave -- g++ service.o -o service $(pkg-config --libs vtlimit)
)";

struct Options {
  bool print = false;
  std::string guarded;
};

Options parse_options(const Words& words) {
  Options options;
  for (const std::string& word : words) {
    if (word == "--print") {
      options.print = true;
    } else if (word.starts_with("--guard=")) {
      options.guarded = word.substr(word.find('=') + 1);
    } else {
      throw std::runtime_error("`vtlimit weave` has no option '" + word +
                               "'; put `--` before the compiler");
    }
  }
  return options;
}

// Replaces the source by the wrappers of what it redeclares. Returns false if errors were printed.
bool interpose(const Installation& installation, CompileCommand& command, const fs::path& folder) {
  Words words = command.words();
  words.insert(words.begin(), {installation.clang, "interpose", folder});
  if (command::run(words) != 0) {
    return false;
  }
  std::ranges::find(command.arguments, Role::kCxxSource, &Argument::role)
      ->set_value(folder / kWrappersFile);
  // Linkers do not redirect the calls between objects that they optimise together.
  command.arguments.push_back({Role::kOption, {"-fno-lto"}, ""});
  return true;
}

int refuse_guarded(const Plan& plan, const std::string& target) {
  std::fprintf(stderr,
               "%s: error: '%s' has a limit, but is defined in %s, which is linked into a woven "
               "target and is not woven itself; add vt_weave(%s)\n",
               plan.first_place.c_str(), plan.first_limited.c_str(), target.c_str(),
               target.c_str());
  return 1;
}

int weave_sources(const Installation& installation, const Options& options, const Words& words,
                  CompileCommand original) {
  WorkFolder work(options.print ? CompileCommand() : original);
  if (original.has("-DVT_INTERPOSE")) {
    if (links(original)) {
      throw std::runtime_error("compile the source that has -DVT_INTERPOSE by itself, with -c");
    }
    if (!interpose(installation, original, work.path())) {
      return 1;
    }
  }
  const Words sources = original.values(Role::kCxxSource);
  CompileCommand woven = original;
  std::vector<Plan> plans;
  for (std::size_t at = 0; at < sources.size(); ++at) {
    const CompileCommand single = with_only(original, sources[at]);
    const fs::path folder = at == 0 ? work.path() : work.path() / std::to_string(at);
    if (options.print) {
      if (!print_unit(installation, single, folder)) {
        return 1;
      }
      continue;
    }
    const std::optional<Plan> plan = plan_unit(installation, single, folder);
    if (!plan) {
      return 1;
    }
    if (!plan->first_limited.empty() && !options.guarded.empty() && !original.has(kWovenOption)) {
      return refuse_guarded(*plan, options.guarded);
    }
    if (!plan->prelude.empty()) {
      apply(installation, *plan, sources[at], woven);
      plans.push_back(*plan);
    }
  }
  if (options.print) {
    return 0;
  }
  if (plans.empty()) {
    return run_and_check_link(installation, woven,
                              original.has("-DVT_INTERPOSE") ? woven.words() : words);
  }
  fs::create_directories(work.path());
  return compile(installation, woven, plans, work.path());
}

}  // namespace

int weave(const Installation& installation, const Words& arguments) {
  if (arguments == Words{"--help"} || arguments == Words{"-h"}) {
    std::fputs(kUsage, stdout);
    return 0;
  }
  const auto dashes = std::ranges::find(arguments, "--");
  const Options options = parse_options({arguments.begin(), dashes});
  if (arguments.end() - dashes < 2) {
    std::fputs(kUsage, stderr);
    return 2;
  }
  const Words words(dashes + 1, arguments.end());
  const CompileCommand original = CompileCommand::parse(words);
  const Words sources = original.values(Role::kCxxSource);
  if (std::ranges::count(sources, "-") > 0) {
    throw std::runtime_error("cannot weave standard input; compile a file");
  }
  if (!options.print && (original.has("-M") || original.has("-MM"))) {
    command::become(words);
  }
  if (!has_no_limit_in_c(original)) {
    return 1;
  }
  return weave_sources(installation, options, words, original);
}

}  // namespace vt::launch
