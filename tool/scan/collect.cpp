#include "scan/collect.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/DenseSet.h>

#include "scan/annotations.hpp"
#include "scan/attributes.hpp"

namespace vt::scan {
namespace {

bool is_instantiation(const clang::Decl& declaration) {
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    return function->isTemplateInstantiation();
  }
  const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
  return record != nullptr &&
         clang::isTemplateInstantiation(record->getTemplateSpecializationKind());
}

// Lambdas and local classes are declarations of the function that holds them, so no statement
// need be visited.
class Collector {
 public:
  explicit Collector(Unit& unit) : unit_(unit) {}

  void visit(const clang::Decl* declaration, bool in_instantiation) {
    if (declaration == nullptr || !seen_.insert(declaration).second) {
      return;
    }
    if (const auto* befriended = llvm::dyn_cast<clang::FriendDecl>(declaration)) {
      visit(befriended->getFriendDecl(), in_instantiation);
    } else if (const auto* record = llvm::dyn_cast<clang::ClassTemplateDecl>(declaration)) {
      visit_template(*record, in_instantiation);
    } else if (const auto* function = llvm::dyn_cast<clang::FunctionTemplateDecl>(declaration)) {
      visit_template(*function, in_instantiation);
    } else if (const auto* context = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      in_instantiation = in_instantiation || is_instantiation(*declaration);
      add(*declaration, in_instantiation);
      // A precompiled preamble holds no annotation, so it is left unread.
      for (const clang::Decl* inner :
           context->isTranslationUnit() ? context->noload_decls() : context->decls()) {
        visit(inner, in_instantiation);
      }
      if (const auto* partial =
              llvm::dyn_cast<clang::ClassTemplatePartialSpecializationDecl>(declaration)) {
        visit_if_precompiled(*partial->getSpecializedTemplate()->getCanonicalDecl());
      }
    }
  }

 private:
  // A template's first declaration lists the instances of all the others.
  void visit_if_precompiled(const clang::Decl& first) {
    if (first.isFromASTFile()) {
      visit(&first, false);
    }
  }

  template <class Template>
  void visit_template(const Template& generic, bool in_instantiation) {
    visit(generic.getTemplatedDecl(), in_instantiation);
    if (!generic.isCanonicalDecl()) {
      visit_if_precompiled(*generic.getCanonicalDecl());
      return;
    }
    for (const clang::Decl* made : generic.specializations()) {
      if (is_instantiation(*made)) {
        visit(made, true);
      }
    }
  }

  void add(const clang::Decl& declaration, bool in_instantiation) {
    if (!in_instantiation && !written_on(declaration).empty()) {
      unit_.annotated.push_back(&declaration);
    }
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
    if (function == nullptr || !find_attributes(*function).limit) {
      return;
    }
    if (!in_instantiation) {
      unit_.limited.push_back(function);
    } else if (function->doesThisDeclarationHaveABody() && !function->isTemplated()) {
      unit_.instantiated.push_back(function);
    }
  }

  Unit& unit_;
  llvm::DenseSet<const clang::Decl*> seen_;
};

}  // namespace

void collect_annotated(Unit& unit) {
  if (!unit.tokens.attributes().empty()) {
    Collector(unit).visit(unit.ast.getTranslationUnitDecl(), false);
  }
  for (const clang::FunctionDecl* function : unit.instantiated) {
    const Attached limit = find_attributes(*function).limit;
    if (!limit.is_on_class() && limit.owner->isTemplated() &&
        annotations_of(unit, *function).limit->is_dependent()) {
      instantiate_attributes(unit.sema, *limit.owner, *function);
    }
  }
}

}  // namespace vt::scan
