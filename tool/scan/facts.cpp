#include "scan/facts.hpp"

#include <clang/AST/DeclCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>

#include <map>
#include <set>

#include "scan/annotations.hpp"

namespace vt::scan {
namespace {

using clang::FunctionDecl;
using Kind = model::Fact::Kind;

std::string place_of_limit(const Unit& unit, const FunctionDecl& function) {
  return unit.place(find_attributes(function).limit.location()).text();
}

// Compilers do not agree on the symbols of what is inside a function, or of an unnamed class.
bool has_shared_name(const FunctionDecl& function) {
  const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(function.getDeclContext());
  return function.isExternallyVisible() && function.getParentFunctionOrMethod() == nullptr &&
         (owner == nullptr || owner->getIdentifier() != nullptr);
}

bool has_shared_symbol(const FunctionDecl& function) {
  return !function.isTemplated() && has_shared_name(function);
}

model::Fact fact_of_template(const Unit& unit, const FunctionDecl& function) {
  std::string name = function.getNameAsString();
  for (const auto* scope = function.getDeclContext(); scope != nullptr;
       scope = scope->getParent()) {
    if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(scope)) {
      name.insert(0, named->getNameAsString() + "::");
    }
  }
  const bool has_pack = llvm::any_of(
      function.parameters(),
      [](const clang::ParmVarDecl* parameter) { return parameter->isParameterPack(); });
  const auto count = has_pack ? std::nullopt : std::optional<std::size_t>(function.getNumParams());
  return {Kind::kTemplate, model::template_subject(name, count), name,
          place_of_limit(unit, function)};
}

class DeclaringFiles {
 public:
  explicit DeclaringFiles(const Unit& unit) : unit_(unit) {
    for (const WrittenAttribute& written : unit.tokens.attributes()) {
      files_.try_emplace(file_of(written.location));
      if (written.location.isMacroID()) {
        unfit_.insert(file_of(written.location));
        unfit_.insert(file_of(unit.sources.getSpellingLoc(written.location)));
      }
    }
    for (const clang::Decl* declaration : unit.annotated) {
      const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
      if (record != nullptr && (record->isTemplated() || !record->isThisDeclarationADefinition())) {
        unfit_.insert(file_of(record->getLocation()));
      }
    }
    for (const FunctionDecl* function : unit.limited) {
      add(*function);
    }
  }

  std::vector<DeclaringFile> all() {
    std::vector<DeclaringFile> fit;
    for (auto& [id, file] : files_) {
      const clang::OptionalFileEntryRef entry = unit_.sources.getFileEntryRefForID(id);
      if (entry && !unfit_.contains(id)) {
        file.path = entry->getName();
        fit.push_back(std::move(file));
      }
    }
    return fit;
  }

 private:
  clang::FileID file_of(clang::SourceLocation location) const {
    return unit_.sources.getFileID(unit_.sources.getExpansionLoc(location));
  }

  void add(const FunctionDecl& function) {
    const clang::FileID id = file_of(function.getLocation());
    const bool is_member = llvm::isa<clang::CXXMethodDecl>(function);
    const Attached limit = find_attributes(function).limit;
    if (!limit.is_on_class() && written_on(function).empty()) {
      return;
    }
    if (limit.is_on_class() && !function.isFirstDecl()) {
      return;
    }
    if (!has_shared_symbol(function) || function.isInlineSpecified() ||
        function.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
        function.getLocation().isMacroID() || (!is_member && function.getIdentifier() == nullptr) ||
        (limit.is_on_class() && file_of(limit.location()) != id)) {
      unfit_.insert({id, file_of(limit.location())});
      return;
    }
    files_[id].names.push_back((is_member ? "::" : "") + (function.getIdentifier() != nullptr
                                                              ? function.getName().str()
                                                              : "operator"));
    files_[id].facts.push_back(fact_of(unit_, function, Kind::kDeclared));
  }

  const Unit& unit_;
  std::map<clang::FileID, DeclaringFile> files_;
  std::set<clang::FileID> unfit_;
};

// It goes by names, since most bodies are never parsed.
std::vector<std::string> called_symbols(const Unit& unit) {
  llvm::DenseSet<clang::SourceLocation> declarations;
  llvm::DenseMap<const clang::IdentifierInfo*, bool> is_mentioned;
  for (const FunctionDecl* function : unit.limited) {
    declarations.insert(function->getLocation());
    // The call of an operator mentions no name.
    is_mentioned[function->getIdentifier()] = function->getIdentifier() == nullptr;
  }
  for (const clang::Token& token : unit.tokens.all()) {
    if (token.is(clang::tok::identifier) && is_mentioned.contains(token.getIdentifierInfo()) &&
        !declarations.contains(token.getLocation())) {
      is_mentioned[token.getIdentifierInfo()] = true;
    }
  }
  std::set<std::string> symbols;
  for (const FunctionDecl* function : unit.limited) {
    if (!function->isDefined() && has_shared_symbol(*function) &&
        is_mentioned[function->getIdentifier()]) {
      symbols.insert(fact_of(unit, *function, Kind::kDeclared).subject);
    }
  }
  return {symbols.begin(), symbols.end()};
}

}  // namespace

model::Fact fact_of(const Unit& unit, const FunctionDecl& function, Kind kind) {
  return {kind, clang::ASTNameGenerator(unit.ast).getName(&function),
          function.getQualifiedNameAsString(), place_of_limit(unit, function)};
}

UnitFacts facts_of(const Unit& unit) {
  std::set<model::Fact> facts;
  for (const auto* function :
       llvm::concat<const FunctionDecl* const>(unit.limited, unit.instantiated)) {
    const bool is_defined = function->isDefined();
    if (has_shared_symbol(*function)) {
      facts.insert(fact_of(unit, *function, is_defined ? Kind::kWoven : Kind::kDeclared));
    } else if (has_shared_name(*function)) {
      facts.insert(fact_of_template(unit, *function));
    }
    const model::Limit limit = *annotations_of(unit, *function).limit;
    if (is_defined && limit.resource && limit.permits) {
      facts.insert({Kind::kResource, *limit.resource, std::to_string(*limit.permits),
                    place_of_limit(unit, *function)});
    }
  }
  return {{facts.begin(), facts.end()}, DeclaringFiles(unit).all(), called_symbols(unit)};
}

}  // namespace vt::scan
