#include "scan/names.hpp"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>

namespace vt::scan {
namespace {

namespace tok = clang::tok;

std::optional<Declarations> look_in(const Unit& unit, const clang::DeclContext& scope,
                                    const clang::Token& name) {
  Declarations found;
  if (scope.isFunctionOrMethod()) {
    for (const clang::Decl* local : scope.decls()) {
      const auto* named = llvm::dyn_cast<clang::NamedDecl>(local);
      if (named != nullptr && named->getIdentifier() == name.getIdentifierInfo()) {
        found.push_back(named->getUnderlyingDecl());
      }
    }
    return found;
  }
  clang::LookupResult result(unit.sema, name.getIdentifierInfo(), name.getLocation(),
                             clang::Sema::LookupOrdinaryName);
  result.suppressDiagnostics();
  unit.sema.LookupQualifiedName(result, const_cast<clang::DeclContext*>(&scope));
  if (result.wasNotFoundInCurrentInstantiation()) {
    return std::nullopt;
  }
  for (const clang::NamedDecl* declaration : result) {
    found.push_back(declaration->getUnderlyingDecl());
  }
  return found;
}

// A name that a dependent base might have is still looked for further out, as the compiler would.
std::optional<Declarations> look_outwards(const Unit& unit, const clang::FunctionDecl& function,
                                          const clang::Token& name) {
  bool may_be_inherited = false;
  for (const clang::DeclContext* scope = function.getLookupParent(); scope != nullptr;
       scope = scope->getLookupParent()) {
    if (scope->isTransparentContext() ||
        !(scope->isFunctionOrMethod() || scope->isRecord() || scope->isFileContext())) {
      continue;
    }
    std::optional<Declarations> found = look_in(unit, *scope, name);
    if (found && !found->empty()) {
      return found;
    }
    may_be_inherited = may_be_inherited || !found;
  }
  return may_be_inherited ? std::nullopt : std::optional(Declarations());
}

const clang::DeclContext* as_scope(const clang::NamedDecl& declaration) {
  if (const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(&declaration)) {
    return space;
  }
  const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
  if (const auto* alias = llvm::dyn_cast<clang::TypedefNameDecl>(&declaration)) {
    record = alias->getUnderlyingType()->getAsCXXRecordDecl();
  }
  if (record != nullptr && record->isInjectedClassName()) {
    return record->getDeclContext();
  }
  return record != nullptr ? record->getDefinition() : nullptr;
}

std::string qualifier_of(const clang::DeclContext& scope) {
  if (const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&scope)) {
    return record->getNameAsString() + "::";
  }
  if (scope.isTranslationUnit()) {
    return "::";
  }
  const auto* space = llvm::dyn_cast<clang::NamespaceDecl>(&scope);
  const bool is_named = space != nullptr && !space->isAnonymousNamespace();
  return qualifier_of(*scope.getParent()) + (is_named ? space->getNameAsString() + "::" : "");
}

}  // namespace

std::optional<Declarations> look_up(const Unit& unit, const clang::FunctionDecl& function,
                                    Tokens name) {
  const clang::DeclContext* scope = nullptr;
  if (!name.empty() && name.front().is(tok::coloncolon)) {
    scope = unit.ast.getTranslationUnitDecl();
    name = name.drop_front();
  }
  for (; !name.empty() && name.front().is(tok::identifier); name = name.drop_front(2)) {
    std::optional<Declarations> found =
        scope != nullptr ? look_in(unit, *scope, name[0]) : look_outwards(unit, function, name[0]);
    if (name.size() == 1) {
      return found;
    }
    scope = found && !found->empty() ? as_scope(*found->front()) : nullptr;
    if (scope == nullptr || name[1].isNot(tok::coloncolon)) {
      break;
    }
  }
  return std::nullopt;
}

std::string qualifier_past_parameters(const Unit& unit, const clang::FunctionDecl& function,
                                      const clang::Token& name) {
  const bool is_hidden = name.is(tok::identifier) &&
                         llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl* own) {
                           return own->getIdentifier() == name.getIdentifierInfo();
                         });
  const auto found = is_hidden ? look_outwards(unit, function, name) : std::nullopt;
  return found && !found->empty() ? qualifier_of(*found->front()->getDeclContext()) : "";
}

}  // namespace vt::scan
