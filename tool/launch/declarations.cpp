#include "launch/declarations.hpp"

#include <algorithm>

#include "command/cache.hpp"
#include "command/files.hpp"
#include "command/toolchain.hpp"
#include "launch/work_folder.hpp"

namespace vt::launch {

using command::Argument;
using command::Role;
using command::Words;

Declarations::Declarations(const command::CompileCommand& command, const Reach& reach,
                           Words circumstances)
    : reach_(reach),
      key_(std::move(circumstances)),
      is_for_clang_(command::toolchain_of(command).is_clang()),
      is_usable_(command.has(kWovenOption) &&
                 !(is_for_clang_ && command.writes_precompiled_header())) {
  key_.push_back("header");
  for (const Argument& argument : command.arguments) {
    if (argument.role == Role::kOption || argument.role == Role::kForcedInclude) {
      key_.insert(key_.end(), argument.words.begin(), argument.words.end());
    }
    if (argument.starts_with("-D")) {
      pieces_of_options_.add(Tokens(argument.words.back()));
    }
    // Clang will not show one file as another inside a precompiled header.
    if (argument.role == Role::kPrecompiled) {
      is_usable_ = false;
    }
  }
}

Words Declarations::key_of(std::size_t file) const {
  Words key = key_;
  key.insert(key.end(), {reach_.files[file].path, reach_.digest(file)});
  return key;
}

void Declarations::learn(const std::vector<DeclaringHeader>& headers) const {
  for (std::size_t at = 1; is_usable_ && at < reach_.files.size(); ++at) {
    const ReachedFile& file = reach_.files[at];
    // One that was saved during the parse is not the text that the key stands for.
    if (!file.is_suspect || file.is_system ||
        std::hash<std::string>()(command::read_file(file.path)) != file.hash) {
      continue;
    }
    const auto identity = identity_of(file.path);
    for (DeclaringHeader header : headers) {
      if (identity_of(header.path) == identity) {
        header.path = file.path;
        command::remember(key_of(at), {header.text()});
      }
    }
  }
}

bool Declarations::needs_parse(const std::vector<DeclaringHeader>& headers) const {
  Words all_names;
  for (const DeclaringHeader& header : headers) {
    all_names.insert(all_names.end(), header.names.begin(), header.names.end());
    // In its own class, under a conditional, a member could be defined with no "::".
    Words bare_names;
    for (const std::string& name : header.names) {
      bare_names.push_back(name.substr(name.starts_with("::") && name != "::operator" ? 2 : 0));
    }
    if (may_define(Tokens(header.blanked), bare_names)) {
      return true;
    }
  }
  LimitPieces pieces = pieces_of_options_;
  for (const ReachedFile& file : reach_.files) {
    if (file.is_system) {
      continue;
    }
    const Tokens tokens(command::read_file(file.path));
    if (may_define(tokens, all_names)) {
      return true;
    }
    pieces.add(tokens);
  }
  return pieces.spell_the_name();
}

std::optional<Plan> Declarations::plan(const std::filesystem::path& folder) const {
  if (!is_usable_ || reach_.files.front().is_suspect) {
    return std::nullopt;
  }
  std::vector<DeclaringHeader> headers;
  for (std::size_t at = 1; at < reach_.files.size(); ++at) {
    const ReachedFile& file = reach_.files[at];
    if (file.is_suspect) {
      const Words entry = command::recall(key_of(at)).value_or(Words());
      // Clang's option has a semicolon between two paths.
      if (entry.size() != 1 || file.path.find(';') != std::string::npos) {
        return std::nullopt;
      }
      headers.push_back(DeclaringHeader::parse(entry[0]));
    }
  }
  if (needs_parse(headers)) {
    return std::nullopt;
  }

  Plan plan;
  std::string prelude = "#pragma GCC system_header\n";
  for (const DeclaringHeader& header : headers) {
    prelude += header.facts;
    if (is_for_clang_) {
      const std::string name = "vt" + std::to_string(plan.shown.size() + 1) + "-blanked.hpp";
      plan.shown.push_back({header.path, save(folder / name, header.blanked)});
    }
  }
  plan.prelude = save(folder / kPreludeFile, prelude);
  return plan;
}

}  // namespace vt::launch
