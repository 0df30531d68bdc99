#include "launch/planner.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "command/cache.hpp"
#include "command/files.hpp"
#include "command/toolchain.hpp"
#include "launch/declarations.hpp"
#include "launch/depfile.hpp"
#include "launch/includes.hpp"
#include "launch/prefilter.hpp"
#include "launch/work_folder.hpp"

namespace vt::launch {
namespace {

namespace fs = std::filesystem;
using command::Argument;
using command::CompileCommand;
using command::Role;
using command::Words;

bool defines_annotation(const CompileCommand& command) {
  return std::ranges::any_of(command.arguments, [](const Argument& argument) {
    return (argument.starts_with("-D") || argument.starts_with("-Wp,")) &&
           may_hold_annotation("#define " + argument.words.back());
  });
}

// No files means that the compiler could not list them, and so nothing is known.
bool may_need_weaving(const CompileCommand& command, const Words& files) {
  return files.empty() || defines_annotation(command) ||
         std::ranges::any_of(files, [](const std::string& file) {
           return may_hold_annotation(command::read_file(file));
         });
}

// As a launcher, or as a link that is named like the compiler.
bool uses_compiler_cache(const CompileCommand& command) {
  std::error_code missing;
  fs::path compiler = command.compiler;
  const char* search = std::getenv("PATH");
  std::istringstream folders(search != nullptr && !compiler.has_parent_path() ? search : "");
  for (std::string folder; !compiler.has_parent_path() && std::getline(folders, folder, ':');) {
    if (fs::exists(folder / compiler, missing)) {
      compiler = folder / compiler;
    }
  }
  return !command.launcher.empty() || fs::canonical(compiler, missing).string().ends_with("ccache");
}

Words rewrite_step(const CompileCommand& command, const fs::path& folder, const std::string& mode,
                   const Words& files) {
  save(folder / kInputsFile, command::join_fields(files));
  Words words = command.words();
  words.insert(words.begin(), {"rewrite", mode, folder});
  return words;
}

// Changes with the tool, the compiler, and the folder from which relative paths start.
Words circumstances(const Installation& installation, const CompileCommand& command) {
  Words key = {fs::current_path(), command::toolchain_of(command).macros.at("__VERSION__")};
  for (const fs::path& program : {installation.launcher, installation.clang}) {
    key.push_back(program.string() + ' ' + std::to_string(fs::file_size(program)) + ' ' +
                  std::to_string(fs::last_write_time(program).time_since_epoch().count()));
  }
  return key;
}

class Planner {
 public:
  Planner(const Installation& installation, const CompileCommand& command, const fs::path& folder)
      : installation_(installation),
        command_(command),
        folder_(folder),
        source_(command.values(Role::kCxxSource).front()),
        reach_(follow_includes(command, source_)) {}

  std::optional<Plan> run() {
    if (reach_.is_sure && !defines_annotation(command_) &&
        std::ranges::none_of(reach_.files, &ReachedFile::is_suspect)) {
      return Plan::unread();
    }
    if (reach_.files.empty() || !uses_compiler_cache(command_)) {
      return work_out();
    }
    Words key = circumstances(installation_, command_);
    key.insert(key.end(), {"plan", command::join_fields(command_.words()), reach_.digest(0)});
    if (std::optional<Plan> plan = restore(key)) {
      return plan;
    }
    const std::string before = key.back();
    std::optional<Plan> plan = work_out();
    // A file that was saved during the parse would leave a wrong entry.
    if (plan && follow_includes(command_, source_).digest(0) == before) {
      keep(key, *plan);
    }
    return plan;
  }

 private:
  std::optional<Plan> work_out() {
    if (!reach_.is_sure) {
      listed_ = files_read_by(command_);
      reach_ = follow_includes(command_, source_, *listed_);
      reach_.is_sure = !listed_->empty();
      if (!may_need_weaving(command_, *listed_)) {
        return Plan::unread();
      }
    }
    if (!reach_.is_sure || defines_annotation(command_)) {
      return parse();
    }
    const Declarations declarations(command_, reach_, circumstances(installation_, command_));
    std::optional<Plan> plan = declarations.plan(folder_);
    if (plan) {
      return plan;
    }
    plan = parse();
    if (plan && !plan->headers.empty()) {
      declarations.learn(plan->headers);
      // The object must not depend on which unit came first.
      if (plan->first_limited.empty()) {
        return declarations.plan(folder_).value_or(*plan);
      }
    }
    return plan;
  }

  // The first try skims, and goes by the files that may be read. Since those that are not read can
  // cause errors, a failure is tried again: in full, and on the compiler's own list.
  std::optional<Plan> parse() {
    Words files = listed_.value_or(Words());
    for (std::size_t at = 0; !listed_ && at < reach_.files.size(); ++at) {
      files.push_back(reach_.files[at].path);
    }
    Words quick = rewrite_step(command_, folder_, "skim", files);
    quick.insert(quick.begin(), installation_.clang);
    if (command::capture(quick).status != 0) {
      if (!listed_) {
        listed_ = files_read_by(command_);
      }
      if (!may_need_weaving(command_, *listed_)) {
        return Plan::unread();
      }
      if (!installation_.run_step(rewrite_step(command_, folder_, "write", *listed_), source_)) {
        return std::nullopt;
      }
    }
    return Plan::parse(command::read_file(folder_ / kPlanFile));
  }

  // An entry is the plan, the compiler's list, a digest of that list, and then each file of the
  // plan with its text.
  void keep(const Words& key, Plan plan) const {
    plan.headers.clear();
    const Words listed = listed_.value_or(Words());
    if (listed_ && listed.empty()) {
      return;
    }
    Words entry = {plan.text(), command::join_fields(listed), digest_of(listed)};
    Words paths(plan.prelude.empty() ? 0 : 1, plan.prelude);
    for (const Copy& copy : plan.copies.empty() ? plan.shown : plan.copies) {
      paths.push_back(copy.woven);
    }
    for (const std::string& path : paths) {
      entry.insert(entry.end(), {path, command::read_file(path)});
    }
    command::remember(key, entry);
  }

  std::optional<Plan> restore(const Words& key) const {
    const Words entry = command::recall(key).value_or(Words());
    if (entry.size() < 3 || digest_of(command::split_fields(entry[1])) != entry[2]) {
      return std::nullopt;
    }
    Plan plan = Plan::parse(entry[0]);
    if (!plan.prelude.empty() && plan.prelude != folder_ / kPreludeFile) {
      return std::nullopt;
    }
    for (std::size_t at = 3; at + 1 < entry.size(); at += 2) {
      save(entry[at], entry[at + 1]);
    }
    return plan;
  }

  std::string digest_of(const Words& listed) const {
    return listed.empty() ? "" : follow_includes(command_, source_, listed).digest(0);
  }

  const Installation& installation_;
  const CompileCommand& command_;
  const fs::path& folder_;
  const std::string source_;
  Reach reach_;
  std::optional<Words> listed_;  // The files that the compiler says it reads, once it is asked.
};

}  // namespace

std::optional<Plan> plan_unit(const Installation& installation, const CompileCommand& command,
                              const fs::path& folder) {
  return Planner(installation, command, folder).run();
}

bool print_unit(const Installation& installation, const CompileCommand& command,
                const fs::path& folder) {
  const Words files = files_read_by(command);
  return !may_need_weaving(command, files) ||
         installation.run_step(rewrite_step(command, folder, "print", files),
                               command.values(Role::kCxxSource).front());
}

}  // namespace vt::launch
