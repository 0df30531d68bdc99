#include "scan/annotations.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/DeclTemplate.h>

#include "scan/attributes.hpp"
#include "scan/evaluate.hpp"

namespace vt::scan {
namespace {

// What an instantiation or explicit specialisation was made from.
const clang::Decl* pattern_of(const clang::Decl& declaration) {
  if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    if (const clang::FunctionTemplateDecl* primary = function->getPrimaryTemplate()) {
      return primary->getTemplatedDecl();
    }
    const clang::FunctionTemplateDecl* own = function->getDescribedFunctionTemplate();
    if (own != nullptr && own->getInstantiatedFromMemberTemplate() != nullptr) {
      return own->getInstantiatedFromMemberTemplate()->getTemplatedDecl();
    }
    return function->getInstantiatedFromMemberFunction();
  }
  return llvm::cast<clang::CXXRecordDecl>(declaration).getTemplateInstantiationPattern();
}

Attached find_named(const clang::Decl& declaration, llvm::StringRef name) {
  for (const clang::Decl* redeclaration : declaration.redecls()) {
    for (const Attached& attached : written_on(*redeclaration)) {
      if (attached.name() == name) {
        return attached;
      }
    }
  }
  const clang::Decl* pattern = pattern_of(declaration);
  if (pattern == nullptr || pattern->getCanonicalDecl() == declaration.getCanonicalDecl()) {
    return {};
  }
  return find_named(*pattern, name);
}

bool takes_limit_of_class(const clang::CXXMethodDecl& method) {
  const clang::CXXMethodDecl& first = *method.getCanonicalDecl();
  const clang::FunctionDecl* definition = first.getDefinition();
  return first.getAccess() == clang::AS_public &&
         !llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(first) &&
         !first.isDefaulted() && !first.isDeleted() && !first.isPureVirtual() &&
         !first.isConstexpr() && (definition == nullptr || !definition->isDefaulted());
}

}  // namespace

clang::SourceLocation Attached::location() const {
  return attribute->getLocation();
}

llvm::StringRef Attached::name() const {
  return attribute->getAnnotation().drop_front(kNamespace.size());
}

// Clang's range may start at a `using` prefix that several attributes share, so its end is the key.
const WrittenAttribute* Attached::written(const Unit& unit) const {
  return unit.tokens.attribute_at(attribute->getRange().getEnd());
}

bool Attached::is_on_class() const {
  return llvm::isa<clang::CXXRecordDecl>(owner);
}

std::vector<Attached> written_on(const clang::Decl& declaration) {
  std::vector<Attached> found;
  for (const auto* attribute : declaration.specific_attrs<clang::AnnotateAttr>()) {
    if (attribute->getAnnotation().starts_with(kNamespace) && !attribute->isInherited()) {
      found.push_back({attribute, &declaration});
    }
  }
  return found;
}

AttachedSet find_attributes(const clang::FunctionDecl& function) {
  AttachedSet found{find_named(function, kLimit), find_named(function, kFallback),
                    find_named(function, kDownstream), find_named(function, kAllowUnlimited)};
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method == nullptr || method->isImplicit()) {
    return found;
  }
  const clang::CXXRecordDecl& record = *method->getParent();
  if (!found.limit && !found.allow_unlimited) {
    const Attached limit = find_named(record, kLimit);
    if (limit && takes_limit_of_class(*method)) {
      found.limit = limit;
    }
  }
  if (!found.downstream &&
      !llvm::isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method)) {
    found.downstream = find_named(record, kDownstream);
  }
  if (!found.allow_unlimited) {
    found.allow_unlimited = find_named(record, kAllowUnlimited);
  }
  return found;
}

model::Annotations annotations_of(const Unit& unit, const clang::FunctionDecl& function) {
  const AttachedSet found = find_attributes(function);
  model::Annotations annotations;
  if (found.limit) {
    annotations.limit = evaluate_limit(unit, found.limit, Problems::kIgnore);
  }
  if (found.fallback) {
    const WrittenAttribute* written = found.fallback.written(unit);
    if (written != nullptr && !written->arguments.empty()) {
      annotations.fallback = {unit.spelling(written->arguments), unit.place(written->location)};
    }
  }
  if (found.downstream) {
    annotations.downstream = {evaluate_text(unit, found.downstream, Problems::kIgnore),
                              unit.place(found.downstream.location()),
                              found.downstream.is_on_class()};
  }
  if (const Attached& waiver = found.allow_unlimited) {
    annotations.allow_unlimited = {evaluate_text(unit, waiver, Problems::kIgnore).value_or(""),
                                   unit.place(waiver.location()), waiver.is_on_class()};
  }
  return annotations;
}

}  // namespace vt::scan
