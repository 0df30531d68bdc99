#include "launch/c_sources.hpp"

#include <algorithm>
#include <cstdio>
#include <sstream>

#include "launch/compile.hpp"
#include "launch/depfile.hpp"
#include "launch/includes.hpp"
#include "launch/tokens.hpp"

namespace vt::launch {
namespace {

// The file and line at which preprocessed text ends, by its last marker: # LINE "FILE"
std::string place_after(std::string_view text) {
  const std::string_view rest = text.substr(text.rfind("\n# ") + 1);
  const std::size_t open = rest.find('"');
  long line = 0;
  std::istringstream(std::string(rest.substr(1, open))) >> line;
  return std::string(rest.substr(open + 1, rest.find('"', open + 1) - open - 1)) + ':' +
         std::to_string(line + std::ranges::count(rest, '\n') - 1);
}

bool has_no_limit(const command::CompileCommand& command, const std::string& source) {
  const Reach reach = follow_includes(command, source);
  if (reach.is_sure && std::ranges::none_of(reach.files, &ReachedFile::is_suspect)) {
    return true;
  }
  const Tokens tokens(preprocess(with_only(command, ""), {"-E", "-w", source}).out);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].text == "semaphore_limit" && tokens[at - 1].text == "::") {
      std::fprintf(stderr,
                   "%s: error: vt::semaphore_limit cannot be enforced in C; compile %s as C++, or "
                   "keep the annotation under #ifdef __cplusplus and give it to vt_interpose\n",
                   place_after(tokens.text_before(at)).c_str(), source.c_str());
      return false;
    }
  }
  return true;
}

}  // namespace

bool has_no_limit_in_c(const command::CompileCommand& command) {
  const std::vector<std::string> languages = command.values(command::Role::kLanguage);
  const bool all_are_c = !languages.empty() && languages.back() == "c";
  return std::ranges::all_of(
      command.values(command::Role::kOtherInput), [&](const std::string& input) {
        return !(all_are_c || input.ends_with(".c")) || has_no_limit(command, input);
      });
}

}  // namespace vt::launch
