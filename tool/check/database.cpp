#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "check/units.hpp"
#include "command/files.hpp"

namespace vt::check {
namespace {

namespace fs = std::filesystem;
using command::Role;

// Reads the marks that vt_weave and vt_interpose leave on a command.
void read_marks(Unit& unit) {
  const command::Words& launcher = unit.command.launcher;
  unit.is_woven = std::ranges::adjacent_find(launcher, [](const auto& first, const auto& second) {
                    return fs::path(first).filename() == "vtlimit" && second == "weave";
                  }) != launcher.end();
  for (const command::Argument& argument : unit.command.arguments) {
    if (!argument.starts_with("-D")) {
      continue;
    }
    llvm::StringRef definition = argument.words.back();
    definition.consume_front("-D");
    const auto [name, value] = definition.split('=');
    if (name == "VT_WOVEN") {
      unit.is_woven = true;
    } else if (name == "VT_INTERPOSED" || name.starts_with("VT_INTERPOSED_")) {
      unit.interposed.push_back(fs::weakly_canonical(value.trim('"').str()));
    }
  }
}

// With add_subdirectory or FetchContent, vtlimit's own sources are in the user's database.
bool builds_vtlimit(const command::CompileCommand& command) {
  return std::ranges::any_of(command.values(Role::kOutput), [](const std::string& object) {
    return model::matches("*CMakeFiles/vtlimit_*.dir/*", object);
  });
}

// The check reads only C++. It must not pass a C source that it knows to go downstream.
void refuse_if_downstream(const std::string& file, const model::Catalogue& catalogue) {
  const std::string text = command::read_file(file);
  std::set<std::string> seen;
  std::string word;
  for (const char letter : text + '\n') {
    if (llvm::isAlnum(letter) || letter == '_') {
      word += letter;
      continue;
    }
    if (seen.insert(word).second && catalogue.resource_for(word)) {
      throw std::runtime_error(
          file + " uses " + ticked(word) +
          ", but C cannot be analysed. In vtlimit.toml, exclude the file, and list as downstream "
          "the functions in it that go to the network");
    }
    word.clear();
  }
}

// A header of vt_interpose is read once, with the options of a unit that it applies to.
void add_interposed_headers(std::vector<Unit>& units) {
  std::map<std::string, command::CompileCommand> commands;
  for (const Unit& unit : units) {
    for (const std::string& header : unit.interposed) {
      commands.try_emplace(header, unit.command);
    }
  }
  for (auto& [header, command] : commands) {
    for (command::Argument& argument : command.arguments) {
      if (argument.role == Role::kCxxSource) {
        argument.set_value(header);
      }
    }
    units.push_back({header, command, true, {}, true, {}});
  }
}

bool is_under(const std::vector<std::string>& roots, const std::string& file) {
  return roots.empty() || std::ranges::any_of(roots, [&](const std::string& root) {
           return shown_from(root, file) != file;
         });
}

}  // namespace

std::vector<Unit> read_database(const fs::path& database, const std::vector<std::string>& roots,
                                const Config& config) {
  if (!fs::is_regular_file(database)) {
    throw std::runtime_error(database.string() +
                             " does not exist; configure the project with "
                             "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or build it under bear");
  }
  std::string error;
  const auto loaded = clang::tooling::JSONCompilationDatabase::loadFromFile(
      database.string(), error, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!loaded) {
    throw std::runtime_error(database.string() + " is not a compilation database: " + error);
  }
  const std::vector<clang::tooling::CompileCommand> entries = loaded->getAllCompileCommands();
  std::vector<Unit> units;
  for (const clang::tooling::CompileCommand& entry : entries) {
    const fs::path directory = fs::absolute(database).parent_path() / entry.Directory;
    Unit unit;
    unit.file = fs::weakly_canonical(directory / entry.Filename);
    if (!is_under(roots, unit.file) || config.is_excluded(unit.file)) {
      continue;
    }
    unit.command = command::CompileCommand::parse(entry.CommandLine, directory);
    if (builds_vtlimit(unit.command)) {
      continue;
    }
    if (unit.command.values(Role::kCxxSource).empty()) {
      refuse_if_downstream(unit.file, config.catalogue);
      continue;
    }
    // A command that compiles several sources has an entry for each.
    if (unit.command.values(Role::kCxxSource).size() > 1) {
      std::erase_if(unit.command.arguments, [&](const command::Argument& argument) {
        return argument.role == Role::kCxxSource &&
               fs::weakly_canonical(directory / argument.value) != unit.file;
      });
    }
    read_marks(unit);
    units.push_back(std::move(unit));
  }
  if (units.empty()) {
    throw std::runtime_error(
        database.string() +
        (entries.empty() ? " is empty" : " has no C++ unit that is selected and not excluded") +
        ", so there is nothing to check");
  }
  std::ranges::sort(units, [](const Unit& left, const Unit& right) {
    return left.file != right.file ? left.file < right.file
                                   : left.command.words() < right.command.words();
  });
  add_interposed_headers(units);
  return units;
}

}  // namespace vt::check
