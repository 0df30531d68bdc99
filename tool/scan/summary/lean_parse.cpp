// Most of a parse goes on library code that the check never reads. Three measures avoid it: a plain
// library function's body is skipped, a library template's body is parsed only when instantiated,
// and it is instantiated only if it can call back. A unit that fails this way is read again whole,
// so the measures never decide whether it is accepted.
#include "scan/summary/lean_parse.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Support/xxhash.h>

#include <map>

#include "scan/fallback.hpp"
#include "scan/summary/summarise.hpp"

namespace vt::scan {
namespace {

using llvm::dyn_cast;

// One parse, shared between lean_parse() and the parts that Clang calls.
struct Reading {
  std::optional<Library> library = std::nullopt;
  std::map<std::string, bool> was_found = {};  // By absolute path.
};

// Notes each path that is looked up. One that was missing matters too: a header made there later
// would be included in place of the one that was found.
class WatchedFiles : public llvm::vfs::ProxyFileSystem {
 public:
  WatchedFiles(llvm::vfs::FileSystem& files, Reading& reading)
      : ProxyFileSystem(&files), reading_(reading) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    return noted(path, ProxyFileSystem::status(path));
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    return noted(path, ProxyFileSystem::openFileForRead(path));
  }

 private:
  template <class Result>
  Result noted(const llvm::Twine& path, Result result) {
    llvm::SmallString<256> absolute;
    path.toVector(absolute);
    if (!makeAbsolute(absolute)) {
      reading_.was_found.emplace(absolute.str(), static_cast<bool>(result));
    }
    return result;
  }

  Reading& reading_;
};

class DelayLibraryTemplates : public clang::PPCallbacks {
 public:
  DelayLibraryTemplates(clang::LangOptions& language, Library& library)
      : language_(language), library_(library) {}

  void FileChanged(clang::SourceLocation location, FileChangeReason /*reason*/,
                   clang::SrcMgr::CharacteristicKind /*kind*/, clang::FileID /*left*/) override {
    language_.DelayedTemplateParsing = library_.owns(location);
  }

 private:
  clang::LangOptions& language_;
  Library& library_;
};

class SkipLibraryCode : public clang::ASTConsumer {
 public:
  SkipLibraryCode(clang::CompilerInstance& compiler, Library& library)
      : compiler_(compiler), library_(library) {}

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    return !declaration->isTemplated() && library_.owns(declaration->getLocation());
  }

  // Called after each declaration and each instantiation, which add to the end of the queue.
  bool HandleTopLevelDecl(clang::DeclGroupRef /*group*/) override {
    auto& queue = compiler_.getSema().PendingInstantiations;
    auto fresh = queue.end();
    while (fresh != queue.begin() && seen_.insert(std::prev(fresh)->first).second) {
      --fresh;
    }
    queue.erase(std::remove_if(fresh, queue.end(),
                               [&](const auto& pending) { return is_needless(*pending.first); }),
                queue.end());
    return true;
  }

 private:
  bool is_needless(const clang::ValueDecl& declaration) {
    const auto* function = dyn_cast<clang::FunctionDecl>(&declaration);
    // It is an error to use a function that no other unit could define, and not define it.
    return function != nullptr && library_.owns(*function) && !library_.can_call_back(*function) &&
           function->isExternallyVisible() &&
           !compiler_.getSema().isExternalWithNoLinkageType(function);
  }

  clang::CompilerInstance& compiler_;
  Library& library_;
  llvm::DenseSet<const clang::ValueDecl*> seen_;
};

// A file's state comes from the very bytes that were parsed, so an edit meanwhile is not missed.
std::vector<model::Input> inputs_of(const Unit& unit, const Reading& reading) {
  std::map<std::string, std::uint64_t> states;
  for (auto file = unit.sources.fileinfo_begin(); file != unit.sources.fileinfo_end(); ++file) {
    if (const auto text = file->second->getBufferDataIfLoaded()) {
      llvm::SmallString<256> path(file->first.getName());
      unit.sources.getFileManager().makeAbsolutePath(path);
      states.emplace(path.str(), llvm::xxh3_64bits(*text));
    }
  }
  for (const auto& [path, was_found] : reading.was_found) {
    if (!states.contains(path)) {
      states[path] = was_found ? state_on_disk(path) : model::Input::kMissing;
    }
  }
  std::vector<model::Input> inputs;
  inputs.reserve(states.size());
  for (const auto& [path, state] : states) {
    inputs.push_back({path, state});
  }
  return inputs;
}

// The instance of `generic` that the arguments of `function` select, or null.
const clang::FunctionDecl* deduce(Unit& unit, const clang::FunctionDecl& function,
                                  clang::FunctionTemplateDecl& generic) {
  std::vector<const clang::ParmVarDecl*> parameters(function.param_begin(), function.param_end());
  if (generic.getTemplatedDecl()->getMinRequiredArguments() > parameters.size()) {
    parameters.push_back(generic.getTemplatedDecl()->parameters().back());  // The vt::Rejected.
  }
  std::vector<clang::Expr*> arguments;
  for (const clang::ParmVarDecl* parameter : parameters) {
    const clang::QualType type = parameter->getType();
    if (type->isDependentType()) {
      return nullptr;
    }
    arguments.push_back(new (unit.ast) clang::OpaqueValueExpr(
        function.getLocation(), type.getNonReferenceType(),
        type->isLValueReferenceType() ? clang::VK_LValue : clang::VK_XValue));
  }
  clang::OverloadCandidateSet candidates(function.getLocation(),
                                         clang::OverloadCandidateSet::CSK_Normal);
  unit.sema.AddTemplateOverloadCandidate(&generic,
                                         clang::DeclAccessPair::make(&generic, clang::AS_public),
                                         nullptr, arguments, candidates);
  clang::OverloadCandidateSet::iterator best = nullptr;
  return candidates.BestViableFunction(unit.sema, function.getLocation(), best) == clang::OR_Success
             ? best->Function
             : nullptr;
}

}  // namespace

ParseResult lean_parse(const command::CompileCommand& command, const model::Catalogue& catalogue,
                       const std::function<void(Unit&, Library&)>& use,
                       std::vector<model::Input>& inputs) {
  ParseResult result;
  for (const bool is_lean : {true, false}) {
    Reading reading;
    ParseOptions options;
    options.skip_bodies = is_lean;
    options.configure = [&](clang::CompilerInvocation& /*invocation*/, FileSystem& files) {
      files = llvm::makeIntrusiveRefCnt<WatchedFiles>(*files, reading);
    };
    options.make_consumer =
        [&](clang::CompilerInstance& compiler) -> std::unique_ptr<clang::ASTConsumer> {
      Library& library = reading.library.emplace(catalogue, compiler.getSourceManager());
      if (!is_lean) {
        return std::make_unique<clang::ASTConsumer>();
      }
      compiler.getPreprocessor().addPPCallbacks(
          std::make_unique<DelayLibraryTemplates>(compiler.getLangOpts(), library));
      return std::make_unique<SkipLibraryCode>(compiler, library);
    };
    const auto use_and_list_inputs = [&](Unit& unit) {
      use(unit, *reading.library);
      inputs = inputs_of(unit, reading);
    };
    result = parse(command, use_and_list_inputs, options);
    if (result.ok) {
      break;
    }
  }
  return result;
}

std::uint64_t state_on_disk(const std::string& path) {
  if (llvm::sys::fs::is_directory(path)) {
    return model::Input::kFolder;
  }
  const auto file = llvm::MemoryBuffer::getFile(path);
  return file ? llvm::xxh3_64bits((*file)->getBuffer()) : model::Input::kMissing;
}

std::vector<const clang::FunctionDecl*> find_fallbacks(Unit& unit,
                                                       const clang::FunctionDecl& function) {
  std::vector<const clang::FunctionDecl*> fallbacks;
  for (const clang::FunctionDecl* candidate : fallback_candidates(unit, function)) {
    clang::FunctionTemplateDecl* generic = candidate->getDescribedFunctionTemplate();
    const clang::FunctionDecl* fallback =
        generic != nullptr ? deduce(unit, function, *generic) : candidate;
    if (fallback != nullptr && !fallback->isTemplated()) {
      fallbacks.push_back(fallback);
    }
  }
  return fallbacks;
}

void instantiate(Unit& unit, const clang::FunctionDecl& function) {
  if (function.isImplicitlyInstantiable() && !function.isDefined()) {
    unit.sema.InstantiateFunctionDefinition(function.getLocation(),
                                            const_cast<clang::FunctionDecl*>(&function));
  }
}

}  // namespace vt::scan
