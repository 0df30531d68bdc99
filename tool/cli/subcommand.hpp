// A subcommand of vtlimit-clang. To add one, define a Subcommand at namespace scope in a new file,
// and give that file to the program with target_sources(vtlimit_clang PRIVATE ...):
//
//   const vt::cli::Subcommand kList("list", "Show resources and their limits", run_list);
#pragma once

#include <string_view>
#include <vector>

namespace vt::cli {

struct Subcommand {
  // Like main(), with the subcommand's name as argv[0]. If it throws a std::exception, the program
  // prints the message and exits with 2.
  using Main = int (*)(int argc, const char* const* argv);

  // An empty summary keeps the subcommand out of --help.
  Subcommand(std::string_view name, std::string_view summary, Main main)
      : name(name), summary(summary), main(main) {
    all().push_back(this);
  }

  static std::vector<const Subcommand*>& all() {
    static std::vector<const Subcommand*> subcommands;
    return subcommands;
  }

  std::string_view name;
  std::string_view summary;
  Main main;
};

}  // namespace vt::cli
