#include "launch/launch.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <optional>
#include <stdexcept>

#include "command/compile_command.hpp"
#include "command/files.hpp"
#include "launch/depfile.hpp"
#include "launch/plan.hpp"
#include "launch/prefilter.hpp"

namespace vt::launch {
namespace {

namespace fs = std::filesystem;
using command::Argument;
using command::CompileCommand;
using command::Role;
using command::Words;

constexpr const char* kUsage = R"(Usage: vtlimit weave [--print] -- COMPILER ARGUMENT...

Compiles as COMPILER would, with every annotated function limited. Put it before a GCC or Clang
command in any build system, and link with libvtlimit_core. Sources are not modified: the woven text
goes in a folder beside the output, named OUTPUT.vt.

  --print   Show the woven text of each file that changes, instead of compiling
)";

// Where the woven text goes. It stays, for debugging and for ccache, unless there is no output
// file.
class WorkFolder {
 public:
  explicit WorkFolder(const CompileCommand& command) {
    const std::vector<std::string> outputs = command.values(Role::kOutput);
    is_temporary_ = outputs.empty() || outputs.back() == "-" || fs::is_other(outputs.back());
    std::string path = is_temporary_ ? (fs::temp_directory_path() / "vtlimit-XXXXXX").string()
                                     : outputs.back() + ".vt";
    if (is_temporary_ && mkdtemp(path.data()) == nullptr) {
      throw std::system_error(errno, std::generic_category(), "cannot create " + path);
    }
    path_ = path;
  }

  WorkFolder(const WorkFolder&) = delete;

  ~WorkFolder() {
    if (std::error_code ignored; is_temporary_) {
      fs::remove_all(path_, ignored);
    }
  }

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  bool is_temporary_;
};

CompileCommand with_only(CompileCommand command, const std::string& source) {
  std::erase_if(command.arguments, [&](const Argument& argument) {
    return argument.role == Role::kCxxSource && argument.value != source;
  });
  return command;
}

// No files means that the compiler could not list them, and so nothing is known.
bool may_need_weaving(const CompileCommand& command, const std::vector<std::string>& files) {
  const auto defines_one = [](const Argument& argument) {
    return argument.starts_with("-D") && may_hold_annotation(argument.words.back());
  };
  const auto holds_one = [](const std::string& file) {
    return may_hold_annotation(command::read_file(file));
  };
  return files.empty() || std::ranges::any_of(command.arguments, defines_one) ||
         std::ranges::any_of(files, holds_one);
}

// Runs `vtlimit-clang rewrite`, which prints its own errors. Returns its status.
int rewrite(const Installation& installation, const CompileCommand& command,
            const std::vector<std::string>& files, const fs::path& folder, bool print) {
  fs::create_directories(folder);
  command::write_file(folder / "vt0-inputs.d", Depfile{"unit", files}.text(false));
  Words words = {installation.clang, "rewrite", print ? "print" : "write", folder};
  for (const std::string& word : command.words()) {
    words.push_back(word);
  }
  return command::run(words);
}

void use_copies(const Installation& installation, const Plan& plan, const std::string& source,
                CompileCommand& command) {
  const Copy& main = plan.copies.front();
  for (Argument& argument : command.arguments) {
    if (argument.role == Role::kCxxSource && argument.value == source) {
      argument.set_value(main.woven);
    }
    for (const Copy& forced : plan.forced) {
      if (argument.role == Role::kForcedInclude && argument.value == forced.original) {
        argument.set_value(forced.woven);
      }
    }
  }
  // A precompiled header must come first, and is of no use if it holds a file that has a copy.
  const Argument prelude{Role::kForcedInclude, {"-include", plan.prelude}, plan.prelude};
  if (plan.forced.empty()) {
    command.arguments.push_back(prelude);
  } else {
    std::erase_if(command.arguments, [](const Argument& argument) {
      return argument.role == Role::kPrecompiled && argument.words.back() != "-emit-pch";
    });
    command.arguments.insert(command.arguments.begin(), prelude);
  }
  command.arguments.push_back({Role::kOption, {"-idirafter", installation.headers}, ""});
  if ((main.woven + source).find('=') == std::string::npos) {
    // Clang takes __BASE_FILE__ from #line, and under -ffile-prefix-map would respell __FILE__.
    const std::string map = plan.is_for_clang ? "-fdebug-prefix-map=" : "-ffile-prefix-map=";
    command.arguments.push_back({Role::kOption, {map + main.woven + "=" + source}, ""});
  }
}

bool is_same_file(const std::string& left, const std::string& right) {
  std::error_code missing;
  return fs::equivalent(left, right, missing);
}

// An include that only the compiler follows is not redirected, and may lead to an unwoven original.
void refuse_originals(const Plan& plan, const std::vector<std::string>& files) {
  if (files.empty()) {
    throw std::runtime_error("cannot learn which files the compiler read");
  }
  for (const std::string& file : files) {
    for (const Copy& copy : plan.copies) {
      if (is_same_file(file, copy.original)) {
        throw std::runtime_error(
            "the compiler reached " + copy.original +
            " through an #include that Clang does not follow, and so without its limits; include "
            "it outside any conditional that depends on the compiler");
      }
    }
  }
}

// Makes the object depend on the originals and on the tool, in place of the copies.
void mend(Depfile& depfile, const Installation& installation, const Plan& plan) {
  std::erase_if(depfile.files,
                [&](const std::string& file) { return is_same_file(file, plan.prelude); });
  for (std::string& file : depfile.files) {
    for (const Copy& copy : plan.copies) {
      file = is_same_file(file, copy.woven) ? copy.original : file;
    }
  }
  // Ninja knows a tool that it builds itself only by its relative path.
  for (const fs::path& program : {installation.launcher, installation.clang}) {
    const fs::path relative = program.lexically_relative(fs::current_path());
    depfile.files.push_back(*relative.begin() == ".." ? program : relative);
  }
}

void finish(const Installation& installation, const CompileCommand& woven,
            const std::vector<Plan>& plans) {
  const std::string path = depfile_of(woven);
  const bool has_depfile = !path.empty() && fs::is_regular_file(path);
  Depfile depfile = has_depfile ? Depfile::parse(command::read_file(path)) : Depfile();
  const bool lists_all =
      has_depfile && woven.has("-MD") && woven.values(Role::kCxxSource).size() == 1;
  for (const Plan& plan : plans) {
    refuse_originals(
        plan, lists_all ? depfile.files : files_read_by(with_only(woven, plan.copies[0].woven)));
  }
  if (has_depfile) {
    for (const Plan& plan : plans) {
      mend(depfile, installation, plan);
    }
    command::write_file(path, depfile.text(woven.has("-MP")));
  }
}

int compile(const Installation& installation, const CompileCommand& woven,
            const std::vector<Plan>& plans) {
  const int status = command::run(woven.words());
  try {
    if (status == 0) {
      finish(installation, woven, plans);
    }
  } catch (...) {
    for (const std::string& output : woven.values(Role::kOutput)) {
      if (fs::is_regular_file(output)) {
        fs::remove(output);
      }
    }
    throw;
  }
  return status;
}

}  // namespace

int weave(const Installation& installation, const Words& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  const Words options(arguments.begin(), dashes);
  if (options == Words{"--help"}) {
    std::fputs(kUsage, stdout);
    return 0;
  }
  const bool print = options == Words{"--print"};
  if ((!options.empty() && !print) || arguments.end() - dashes < 2) {
    std::fputs(kUsage, stderr);
    return 2;
  }
  const Words words(dashes + 1, arguments.end());
  const CompileCommand original = CompileCommand::parse(words);
  const std::vector<std::string> sources = original.values(Role::kCxxSource);
  if (std::ranges::count(sources, "-") > 0) {
    throw std::runtime_error("cannot weave standard input; compile a file");
  }
  if (!print && (sources.empty() || original.has("-M") || original.has("-MM"))) {
    command::become(words);
  }

  std::optional<WorkFolder> work;
  CompileCommand woven = original;
  std::vector<Plan> plans;
  for (std::size_t at = 0; at < sources.size(); ++at) {
    const CompileCommand single = with_only(original, sources[at]);
    const std::vector<std::string> files = files_read_by(single);
    if (!may_need_weaving(single, files)) {
      continue;
    }
    if (!work) {
      work.emplace(print ? CompileCommand() : original);
    }
    const fs::path folder = at == 0 ? work->path() : work->path() / std::to_string(at);
    if (rewrite(installation, single, files, folder, print) != 0) {
      return 1;
    }
    Plan plan = print ? Plan() : Plan::parse(command::read_file(folder / "vt0-plan"));
    if (!plan.copies.empty()) {
      use_copies(installation, plan, sources[at], woven);
      plans.push_back(std::move(plan));
    }
  }
  if (print) {
    return 0;
  }
  return plans.empty() ? command::run(words) : compile(installation, woven, plans);
}

}  // namespace vt::launch
