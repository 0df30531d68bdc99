#include "launch/link.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "command/files.hpp"
#include "launch/work_folder.hpp"

namespace vt::launch {
namespace {

namespace fs = std::filesystem;
using command::Argument;
using command::CompileCommand;
using command::Role;
using command::Words;

// The objects that hold wrappers of interposed functions have the linker's options beside them.
void add_wrap_options(const CompileCommand& command, Words& words) {
  for (const std::string& input : command.values(Role::kOtherInput)) {
    const fs::path options = fs::path(input + kFolderSuffix) / kWrapOptionsFile;
    if (std::error_code missing; fs::exists(options, missing)) {
      std::istringstream lines(command::read_file(options));
      for (std::string line; std::getline(lines, line);) {
        words.push_back(line);
      }
    }
  }
}

// Has the linker write under another name, so that a killed build leaves no unchecked program that
// looks up to date. A command that also compiles keeps its name, which its side files take.
std::string divert_output(const CompileCommand& command, const std::string& output, Words& words) {
  const auto option = std::ranges::search(words, Words{"-o", output});
  if (option.empty() || !command.values(Role::kCxxSource).empty()) {
    return output;
  }
  return option.back() = output + ".unchecked";
}

bool is_precompiled_header(const CompileCommand& command) {
  const auto names_header = [&](const Argument& argument) {
    const std::string extension = fs::path(argument.value).extension();
    return argument.role == Role::kLanguage
               ? argument.value.ends_with("header")
               : argument.role == Role::kCxxSource && command.values(Role::kLanguage).empty() &&
                     (extension.starts_with(".h") || extension.starts_with(".H"));
  };
  return std::ranges::any_of(command.arguments, names_header);
}

}  // namespace

bool links(const CompileCommand& command) {
  const auto has_role = [&](Role role) {
    return std::ranges::find(command.arguments, role, &Argument::role) != command.arguments.end();
  };
  return !has_role(Role::kStage) && (has_role(Role::kCxxSource) || has_role(Role::kOtherInput)) &&
         !command.has("-###") && !command.has("-r") && !is_precompiled_header(command);
}

int run_and_check_link(const Installation& installation, const CompileCommand& command,
                       Words words) {
  const std::string output =
      command.values(Role::kOutput).empty() ? "a.out" : output_file_of(command);
  if (!links(command) || output.empty()) {
    return command::run(words);
  }
  fs::remove(output);
  const std::string written = divert_output(command, output, words);
  add_wrap_options(command, words);
  words.push_back("-Wl,--trace,--trace");  // Twice, for GNU ld to name the members of archives.
  const command::Captured linked = command::capture(words);
  std::fputs(linked.err.c_str(), stderr);
  if (linked.status != 0 || !fs::exists(written)) {
    return linked.status;
  }
  try {
    WorkFolder folder{CompileCommand()};
    const std::string trace = save(folder.path() / "trace", linked.out);
    if (command::run({installation.clang, "verify", written, trace}) == 0) {
      fs::rename(written, output);
      return 0;
    }
  } catch (...) {
    fs::remove(written);
    throw;
  }
  fs::remove(written);
  return 1;
}

}  // namespace vt::launch
