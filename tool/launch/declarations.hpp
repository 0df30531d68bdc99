// Spares most units a parse. A unit that only calls limited functions has no wrapper to be written.
//
// Whenever a unit is parsed, each of its headers whose limits are all on plain declarations is
// remembered, with the names of those functions. A later unit whose annotations are all in such
// headers, and whose text can neither define any of those names nor paste an attribute together, is
// compiled as it is.
//
// Only the check of the link would catch a definition that this overlooks, so it is used only with
// -DVT_WOVEN=1, by which a build promises to link through the tool.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "command/compile_command.hpp"
#include "launch/includes.hpp"
#include "launch/plan.hpp"
#include "launch/prefilter.hpp"

namespace vt::launch {

inline constexpr const char* kWovenOption = "-DVT_WOVEN=1";

class Declarations {
 public:
  // `circumstances` is all, beside the command and the files, on which a parse depends.
  Declarations(const command::CompileCommand& command, const Reach& reach,
               command::Words circumstances);

  void learn(const std::vector<DeclaringHeader>& headers) const;

  // No value if the unit must be parsed.
  std::optional<Plan> plan(const std::filesystem::path& folder) const;

 private:
  command::Words key_of(std::size_t file) const;
  bool needs_parse(const std::vector<DeclaringHeader>& headers) const;

  const Reach& reach_;
  command::Words key_;
  LimitPieces pieces_of_options_;
  bool is_for_clang_;
  bool is_usable_;
};

}  // namespace vt::launch
