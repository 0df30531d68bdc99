#include "launch/includes.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "command/files.hpp"
#include "command/toolchain.hpp"
#include "launch/prefilter.hpp"
#include "launch/tokens.hpp"

namespace vt::launch {
namespace {

using command::Argument;
using command::Role;

constexpr std::string_view kNamesFolder[] = {"-I", "-idirafter", "-iquote", "-isystem"};

// Other ways to change what an #include finds.
// clang-format off
constexpr std::string_view kObscure[] = {
    "-F", "-Xpreprocessor", "-cxx-isystem", "-finput-charset=UTF-16",
    "-fmodule", "-i", "-remap", "-specs", "-stdlib++", "--config", "--include", "--specs"};
// clang-format on

std::string_view skip_blanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\f\v"), text.size()));
}

bool may_start_directive(std::string_view before) {
  before = before.substr(0, before.find_last_not_of(" \t\f\v") + 1);
  return before.empty() || before.ends_with('\n') || before.ends_with('\r') ||
         before.ends_with("*/") || before == "\xEF\xBB\xBF";
}

// Reads the name that starts `rest`, if one does.
bool add_name(std::string_view rest, IncludeNames& found) {
  const bool is_quoted = rest.starts_with('"');
  if (!is_quoted && !rest.starts_with('<')) {
    return false;
  }
  const std::size_t end = rest.find_first_of(is_quoted ? "\"\n" : ">\n", 1);
  if (end == std::string_view::npos || rest[end] == '\n') {
    return false;
  }
  found.names.push_back({rest.substr(1, end - 1), is_quoted});
  return true;
}

void read_directive(std::string_view rest, IncludeNames& found) {
  const std::size_t length =
      std::ranges::find_if(rest, [](char c) { return (c < 'a' || c > 'z') && c != '_'; }) -
      rest.begin();
  const std::string_view word = rest.substr(0, length);
  rest.remove_prefix(length);
  if (word == "include" || word == "include_next" || word == "import") {
    // No directive goes on like this, but a line of a comment may, as in glibc's <limits.h>.
    const bool is_prose = rest.substr(0, 1).find_first_of("'.,:;)") == 0;
    found.is_sure = (is_prose || add_name(skip_blanks(rest), found)) && found.is_sure;
  } else if ((rest.starts_with('\\') && std::string_view("include_next").starts_with(word)) ||
             (word.empty() && rest.starts_with("/*"))) {
    found.is_sure = false;
  }
}

// Calls `use` with the position of each `part`.
template <class Use>
void for_each(std::string_view text, std::string_view part, Use use) {
  for (auto at = find_in(text, part); at != std::string_view::npos;
       at = find_in(text, part, at + 1)) {
    use(at);
  }
}

class Walker {
 public:
  explicit Walker(const command::CompileCommand& command)
      : system_folders_(command::toolchain_of(command).system_includes) {
    for (const Argument& argument : command.arguments) {
      if (argument.role == Role::kOption) {
        read_option(argument);
      }
    }
    folders_.insert(folders_.end(), system_folders_.begin(), system_folders_.end());
  }

  Reach run(const command::CompileCommand& command, const std::string& source,
            const std::vector<std::string>& also) {
    if (!add(source)) {
      return {{}, false};
    }
    for (const std::string& forced : command.values(Role::kForcedInclude)) {
      follow(0, "", {forced, true});
    }
    for (const std::string& path : also) {
      link(0, add(path));
    }
    for (std::size_t at = 0; at < reach_.files.size(); ++at) {
      read(at);
    }
    return std::move(reach_);
  }

 private:
  void read_option(const Argument& option) {
    const std::string& first = option.words.front();
    for (const std::string_view name : kNamesFolder) {
      const bool is_joined = first.size() > name.size();
      if (first.starts_with(name) && (!is_joined || option.words.size() == 1)) {
        folders_.push_back(is_joined ? first.substr(name.size()) : option.words.back());
        reach_.is_sure = reach_.is_sure && folders_.back().find_first_of("-=$") != 0;
        return;
      }
    }
    const bool is_macro = first.starts_with("-Wp,-D") || first.starts_with("-Wp,-U");
    if ((first.starts_with("-Wp,") && (!is_macro || first.find(",-I") != std::string::npos)) ||
        (first == "-Xclang" && !option.words.back().starts_with("-f")) ||
        std::ranges::any_of(kObscure, [&](auto name) { return first.starts_with(name); })) {
      reach_.is_sure = false;
    }
  }

  static std::string folder_of(const std::string& path) {
    return path.substr(0, path.rfind('/') + 1);
  }

  // One file in two folders, through a link, has different neighbours in each.
  std::optional<std::size_t> add(const std::string& path) {
    const auto [known, is_new] = by_path_.try_emplace(path);
    struct stat file = {};
    if (!is_new || stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) {
      return known->second;
    }
    const auto [entry, is_first] = by_identity_.try_emplace(
        {{file.st_dev, file.st_ino}, identity_of(folder_of(path) + ".")}, reach_.files.size());
    if (is_first) {
      reach_.files.emplace_back().path = path;
    }
    return known->second = entry->second;
  }

  void link(std::size_t includer, std::optional<std::size_t> included) {
    if (included) {
      reach_.files[includer].includes.push_back(*included);
    }
  }

  void follow(std::size_t includer, const std::string& beside, IncludeName include) {
    const std::string name(include.name);
    if (name.starts_with('/')) {
      link(includer, add(name));
      return;
    }
    if (include.is_quoted) {
      link(includer, add(beside + name));
    }
    const auto [found, is_new] = by_name_.try_emplace(name);
    for (std::size_t at = 0; is_new && at < folders_.size(); ++at) {
      if (const auto file = add(folders_[at] + '/' + name)) {
        found->second.push_back(*file);
      }
    }
    for (const std::size_t file : found->second) {
      link(includer, file);
    }
  }

  void read(std::size_t at) {
    ReachedFile& file = reach_.files[at];
    std::string text;
    try {
      text = command::read_file(file.path);
    } catch (const std::system_error&) {
      reach_.is_sure = false;  // It may be in a branch that the compiler does not take.
    }
    file.hash = std::hash<std::string>()(text);
    file.is_suspect = may_hold_annotation(text);
    file.is_system = at > 0 && std::ranges::any_of(system_folders_, [&](const std::string& folder) {
                       return file.path.starts_with(folder + '/');
                     });
    const IncludeNames found = include_names(text);
    reach_.is_sure = reach_.is_sure && found.is_sure;
    for (const IncludeName include : found.names) {
      follow(at, folder_of(file.path), include);
    }
  }

  const std::vector<std::string>& system_folders_;
  std::vector<std::string> folders_;
  std::unordered_map<std::string, std::optional<std::size_t>> by_path_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_name_;
  std::map<std::pair<FileIdentity, std::optional<FileIdentity>>, std::size_t> by_identity_;
  Reach reach_;
};

}  // namespace

IncludeNames include_names(std::string_view text) {
  IncludeNames found;
  for (const std::string_view hash : {"#", "%:"}) {
    for_each(text, hash, [&](std::size_t at) {
      if (may_start_directive(text.substr(0, at))) {
        read_directive(skip_blanks(text.substr(at + hash.size())), found);
      }
    });
  }
  constexpr std::string_view kProbe = "__has_include";
  for_each(text, kProbe, [&](std::size_t at) {
    const std::string_view rest = skip_blanks(text.substr(at + kProbe.size()));
    if (rest.starts_with('(')) {
      add_name(skip_blanks(rest.substr(1)), found);
    }
  });
  return found;
}

std::optional<FileIdentity> identity_of(const std::string& path) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) {
    return std::nullopt;
  }
  return FileIdentity(status.st_dev, status.st_ino);
}

std::string Reach::digest(std::size_t from) const {
  std::vector<bool> seen(files.size());
  std::size_t sum = 0;  // So that the order does not matter.
  for (std::vector<std::size_t> pending = {from}; !pending.empty();) {
    const std::size_t at = pending.back();
    pending.pop_back();
    if (!seen[at]) {
      seen[at] = true;
      sum += std::hash<std::string>()(files[at].path + std::to_string(files[at].hash));
      pending.insert(pending.end(), files[at].includes.begin(), files[at].includes.end());
    }
  }
  return std::to_string(sum);
}

Reach follow_includes(const command::CompileCommand& command, const std::string& source,
                      const std::vector<std::string>& also) {
  return Walker(command).run(command, source, also);
}

}  // namespace vt::launch
