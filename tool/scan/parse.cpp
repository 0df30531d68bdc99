#include "scan/parse.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/VirtualFileSystem.h>
#if CLANG_VERSION_MAJOR >= 22
#include <clang/Driver/CreateInvocationFromArgs.h>
#endif

#include <exception>

#include "scan/annotations.hpp"
#include "scan/attributes.hpp"
#include "scan/bodies.hpp"
#include "scan/clang_arguments.hpp"
#include "scan/collect.hpp"
#include "scan/impersonate.hpp"
#include "scan/skim/skim.hpp"
#include "scan/validate.hpp"

namespace vt::scan {
namespace {

// One reading of a unit.
struct Attempt {
  const std::function<void(Unit&)>& use;
  const ParseOptions& options;
  bool skip_bodies = false;
  const command::Toolchain* gcc = nullptr;  // To impersonate.

  std::optional<Skim> skim = std::nullopt;
  TokenLog tokens = {};
  bool parsed = false;
  bool is_doubted = false;
  bool needs_all_bodies = false;
  std::exception_ptr thrown = nullptr;  // Clang's frames cannot be unwound.
};

class Consumer : public clang::ASTConsumer {
 public:
  Consumer(clang::CompilerInstance& compiler, Attempt& attempt)
      : compiler_(compiler), attempt_(attempt), with_bodies_(compiler.getSourceManager()) {
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    preprocessor.setTokenWatcher([this](const clang::Token& token) {
      attempt_.tokens.add(token);
      if (attempt_.options.watch_token) {
        attempt_.options.watch_token(token);
      }
    });
    if (attempt.gcc != nullptr) {
      impersonate(preprocessor, *attempt.gcc);
    }
    if (attempt.options.prepare) {
      attempt.options.prepare(preprocessor);
    }
  }

  // Guessing wrong costs a second reading.
  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::FunctionDecl* function = declaration->getAsFunction();
    return function != nullptr && !find_attributes(*function).limit &&
           !with_bodies_.hold(function->getLocation());
  }

  void HandleTranslationUnit(clang::ASTContext& ast) override {
    compiler_.getPreprocessor().setTokenWatcher(nullptr);
    attempt_.tokens.find_attributes();
    Unit unit{ast, compiler_.getSema(), compiler_.getPreprocessor(), ast.getSourceManager(),
              attempt_.tokens};
    if (unit.has_errors()) {
      explain_parse_errors(unit);
      return;
    }
    attempt_.parsed = true;
    collect_annotated(unit);
    if (attempt_.skip_bodies &&
        (!unattached_attributes(unit).empty() || depends_on_instantiations(unit))) {
      attempt_.needs_all_bodies = true;
      return;
    }
    if (attempt_.skim && !attempt_.skim->covers(unit)) {
      attempt_.is_doubted = true;
      return;
    }
    validate(unit);
    if (!unit.has_errors()) {
      try {
        attempt_.use(unit);
      } catch (...) {
        attempt_.thrown = std::current_exception();
      }
    }
  }

 private:
  clang::CompilerInstance& compiler_;
  Attempt& attempt_;
  FilesWithBodies with_bodies_;
};

class Action : public clang::ASTFrontendAction {
 public:
  explicit Action(Attempt& attempt) : attempt_(attempt) {}

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    compiler.getFrontendOpts().SkipFunctionBodies = attempt_.skip_bodies;
    auto own = std::make_unique<Consumer>(compiler, attempt_);
    if (!attempt_.options.make_consumer) {
      return own;
    }
    std::vector<std::unique_ptr<clang::ASTConsumer>> both;
    both.push_back(attempt_.options.make_consumer(compiler));
    both.push_back(std::move(own));
    return std::make_unique<clang::MultiplexConsumer>(std::move(both));
  }

  void ExecuteAction() override {
    if (!attempt_.skim) {
      clang::ASTFrontendAction::ExecuteAction();
      return;
    }
    clang::CompilerInstance& compiler = getCompilerInstance();
    compiler.createSema(getTranslationUnitKind(), nullptr);
    attempt_.skim->parse(compiler.getSema(), attempt_.tokens);
  }

 private:
  Attempt& attempt_;
};

// The driver's complaints are about options that only the user's compiler knows, so they are
// dropped.
std::shared_ptr<clang::CompilerInvocation> make_invocation(const command::Words& words,
                                                           const FileSystem& files) {
  std::vector<const char*> argv;
  for (const std::string& word : words) {
    argv.push_back(word.c_str());
  }
  clang::CreateInvocationOptions options;
#if CLANG_VERSION_MAJOR >= 22
  clang::DiagnosticOptions quiet;
#else
  auto* quiet = new clang::DiagnosticOptions;
#endif
  options.Diags = llvm::makeIntrusiveRefCnt<clang::DiagnosticsEngine>(
      llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), quiet, new clang::IgnoringDiagConsumer);
  options.VFS = files;
  options.RecoverOnError = true;
  return clang::createInvocation(argv, options);
}

ParseResult read(const command::CompileCommand& command, Attempt& attempt) {
  attempt.tokens = {};
  attempt.parsed = false;
  Action action(attempt);
  ParseResult result = run_action(command, action, attempt.options);
  if (attempt.thrown) {
    std::rethrow_exception(attempt.thrown);
  }
  return result;
}

// Each reading takes in more than the one before.
ParseResult read_enough(const command::CompileCommand& command, Attempt& attempt) {
  ParseResult result = read(command, attempt);
  const bool is_skim_wasted = attempt.skim && (!result.ok || attempt.is_doubted);
  attempt.skim.reset();
  if (is_skim_wasted && !attempt.needs_all_bodies) {
    result = read(command, attempt);
  }
  if (attempt.needs_all_bodies) {
    attempt.skip_bodies = false;
    result = read(command, attempt);
  }
  return result;
}

}  // namespace

ParseResult run_action(const command::CompileCommand& command, clang::FrontendAction& action,
                       const ParseOptions& options) {
  FileSystem files(llvm::vfs::createPhysicalFileSystem().release());
  if (!command.directory.empty() && files->setCurrentWorkingDirectory(command.directory)) {
    return {false, "error: cannot enter the directory " + command.directory + "\n"};
  }
  command::Words arguments = clang_arguments(command);
  if (options.edit_arguments) {
    options.edit_arguments(arguments);
  }
  const auto invocation = make_invocation(arguments, files);
  if (!invocation) {
    return {false, "error: Clang does not understand the compile command\n"};
  }
  invocation->getFrontendOpts().DisableFree = false;
  invocation->getDependencyOutputOpts() = {};
  invocation->getDiagnosticOpts().ShowColors = options.colour;
  if (options.configure) {
    options.configure(*invocation, files);
  }

  ParseResult result;
  llvm::raw_string_ostream errors(result.errors);
  errors.enable_colors(options.colour);
#if CLANG_VERSION_MAJOR >= 22
  clang::TextDiagnosticPrinter printer(errors, invocation->getDiagnosticOpts());
  clang::CompilerInstance compiler(invocation);
  compiler.setVirtualFileSystem(files);
  compiler.createDiagnostics(&printer, false);
  compiler.createFileManager();
#else
  clang::TextDiagnosticPrinter printer(errors, &invocation->getDiagnosticOpts());
  clang::CompilerInstance compiler;
  compiler.setInvocation(invocation);
  compiler.createDiagnostics(&printer, false);
  compiler.createFileManager(files);
#endif
  compiler.setVerboseOutputStream(std::make_unique<llvm::raw_null_ostream>());
  result.ok = compiler.ExecuteAction(action);
  return result;
}

ParseResult parse(const command::CompileCommand& command, const std::function<void(Unit&)>& use,
                  const ParseOptions& options) {
  register_attributes();
  const command::Toolchain& toolchain = command::toolchain_of(command);
  Attempt first{use, options, options.skip_bodies, toolchain.is_clang() ? nullptr : &toolchain};
  if (options.skim) {
    first.skim.emplace();
  }
  ParseResult result = read_enough(command, first);
  if (first.parsed || toolchain.is_clang()) {
    return result;
  }
  // GCC's branches may hold what only GCC can read.
  Attempt as_clang{use, options, options.skip_bodies};
  ParseResult second = read_enough(command, as_clang);
  if (as_clang.parsed) {
    return second;
  }
  result.errors +=
      "note: vtlimit reads this unit with Clang " CLANG_VERSION_MAJOR_STRING
      " to find its annotations; put code that only GCC accepts under #ifndef __clang__\n";
  return result;
}

}  // namespace vt::scan
