// vtlimit-clang: the subcommands that need Clang. Users reach it through `vtlimit`.

#include <exception>
#include <iomanip>
#include <iostream>

#include "cli/subcommand.hpp"

namespace {

using vt::cli::Subcommand;

void print_usage(std::ostream& out) {
  out << "Usage: vtlimit COMMAND [OPTION...]\n\n"
         "Concurrency limits for C++, declared by attribute and enforced at build time.\n\n"
         "Commands:\n"
         "  weave      Compile one unit with its annotated functions limited\n";
  for (const Subcommand* subcommand : Subcommand::all()) {
    if (!subcommand->summary.empty()) {
      out << "  " << std::left << std::setw(11) << subcommand->name << subcommand->summary << '\n';
    }
  }
  out << "\n`vtlimit COMMAND --help` describes a command. `vtlimit --version` shows the version.\n";
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view name = argc > 1 ? argv[1] : "";
  if (name == "--help" || name == "-h" || name == "help") {
    print_usage(std::cout);
    return 0;
  }
  for (const Subcommand* subcommand : Subcommand::all()) {
    if (subcommand->name == name) {
      try {
        return subcommand->main(argc - 1, argv + 1);
      } catch (const std::exception& error) {
        std::cerr << "vtlimit: error: " << error.what() << '\n';
        return 2;
      }
    }
  }
  if (!name.empty()) {
    std::cerr << "vtlimit: error: there is no command '" << name << "'\n\n";
  }
  print_usage(std::cerr);
  return 2;
}
