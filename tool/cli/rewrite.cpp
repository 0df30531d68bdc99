// vtlimit-clang rewrite write|print FOLDER COMPILER ARGUMENT...
//
// The part of `vtlimit weave` that needs Clang. It reads FOLDER/vt0-inputs.d, the files that the
// compiler reads, and writes the woven copies and FOLDER/vt0-plan.

#include "weave/rewrite.hpp"

#include <unistd.h>

#include <iostream>

#include "cli/subcommand.hpp"
#include "command/files.hpp"
#include "command/toolchain.hpp"
#include "launch/depfile.hpp"
#include "launch/plan.hpp"
#include "scan/weaving.hpp"

namespace vt::cli {
namespace {

namespace fs = std::filesystem;

// ccache distrusts a file that was written a moment ago, so an unchanged one is left alone.
std::string save(const fs::path& folder, const weave::WovenFile& file) {
  const fs::path path = folder / file.file_name;
  if (!fs::exists(path) || command::read_file(path) != file.text) {
    command::write_file(path, file.text);
  }
  return path;
}

void save_all(const fs::path& folder, const model::Weaving& weaving, const weave::WovenUnit& unit,
              bool is_for_clang) {
  launch::Plan plan;
  plan.is_for_clang = is_for_clang;
  plan.prelude = save(folder, unit.prelude);
  for (std::size_t at = 0; at < unit.copies.size(); ++at) {
    const std::string woven = save(folder, unit.copies[at]);
    plan.copies.push_back({weaving.files[at].name, woven});
    for (const std::string& value : weaving.files[at].forced_as) {
      plan.forced.push_back({value, woven});
    }
  }
  command::write_file(folder / "vt0-plan", plan.text());
}

int run(int argc, const char* const* argv) {
  if (argc < 4) {
    throw std::runtime_error("`rewrite` is a step of `vtlimit weave`; run that");
  }
  const fs::path folder = argv[2];
  const auto command = command::CompileCommand::parse({argv + 3, argv + argc});
  scan::WeavingOptions options;
  options.compiler_files =
      launch::Depfile::parse(command::read_file(folder / "vt0-inputs.d")).files;
  options.colour = isatty(STDERR_FILENO) != 0 || command.has("-fdiagnostics-color=always") ||
                   command.has("-fcolor-diagnostics");
  const scan::ScannedUnit scanned = scan::scan_for_weaving(command, options);
  if (!scanned.result.ok) {
    std::cerr << scanned.result.errors;
    return 1;
  }
  const weave::WovenUnit unit = weave::rewrite(scanned.weaving);
  if (std::string_view(argv[1]) == "print") {
    for (const weave::WovenFile& copy : unit.copies) {
      std::cout << "// ---- " << copy.file_name << '\n' << copy.text << '\n';
    }
  } else {
    save_all(folder, scanned.weaving, unit, command::toolchain_of(command).is_clang());
  }
  return 0;
}

const Subcommand kRewrite("rewrite", "", run);

}  // namespace
}  // namespace vt::cli
