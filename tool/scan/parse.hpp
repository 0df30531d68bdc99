// Parses the source of a GCC or Clang compile command with Clang.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <functional>
#include <memory>
#include <string>

#include "command/compile_command.hpp"
#include "scan/unit.hpp"

namespace clang {
class ASTConsumer;
class CompilerInstance;
class CompilerInvocation;
class FrontendAction;
}  // namespace clang

namespace llvm::vfs {
class FileSystem;
}

namespace vt::scan {

using FileSystem = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

// A unit may be read more than once. Each reading calls the hooks that are set, in this order.
struct ParseOptions {
  // Skip the function bodies that weaving does not need.
  bool skip_bodies = false;
  // Try first with only the declarations that weaving needs: see skim/skim.hpp. If `use` then
  // reports an error, it is called again on a fuller reading.
  bool skim = false;
  bool colour = false;
  // Changes the arguments of Clang's driver, which end with `-x c++ SOURCE`.
  std::function<void(command::Words&)> edit_arguments;
  // Changes what the driver made of them, or the files that Clang sees.
  std::function<void(clang::CompilerInvocation&, FileSystem&)> configure;
  // Called before the first token is read, to add PPCallbacks.
  std::function<void(clang::Preprocessor&)> prepare;
  // Makes a consumer that goes before the parse's own. A body is skipped only if both agree.
  std::function<std::unique_ptr<clang::ASTConsumer>(clang::CompilerInstance&)> make_consumer;
  // Sees each token that the parser gets.
  std::function<void(const clang::Token&)> watch_token;
};

struct ParseResult {
  bool ok = false;
  std::string errors;  // As a compiler prints them.
};

// Calls `use` once, if the unit parses and its annotations are valid. Several threads may parse at
// once. Throws if the command has not exactly one C++ source, or its compiler cannot be run.
ParseResult parse(const command::CompileCommand& command, const std::function<void(Unit&)>& use,
                  const ParseOptions& options = {});

// Runs any action of Clang's on the unit, once. Of the hooks, it calls only the first two.
ParseResult run_action(const command::CompileCommand& command, clang::FrontendAction& action,
                       const ParseOptions& options);

}  // namespace vt::scan
