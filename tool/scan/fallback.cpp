#include "scan/fallback.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Initialization.h>
#include <clang/Sema/Overload.h>
#include <clang/Sema/Sema.h>

#include "scan/annotations.hpp"
#include "scan/argument_text.hpp"
#include "scan/coroutine.hpp"
#include "scan/names.hpp"
#include "scan/result_types.hpp"

namespace vt::scan {
namespace {

using clang::FunctionDecl;
using clang::QualType;

// `&f` and `f` mean the same.
Tokens name_in(const WrittenAttribute& written) {
  return written.arguments.drop_front(written.arguments.front().is(clang::tok::amp) ? 1 : 0);
}

// The type of the function's last parameter if that is vt::Rejected, and otherwise null.
QualType rejection_taken_by(const FunctionDecl& function) {
  if (function.param_empty()) {
    return {};
  }
  const QualType last = function.parameters().back()->getType().getNonReferenceType();
  const clang::CXXRecordDecl* record = last->getAsCXXRecordDecl();
  const bool matches = record != nullptr && record->getQualifiedNameAsString() == "vt::Rejected";
  return matches ? last.withConst() : QualType();
}

// The definition as a member with an object of its own, or null.
const clang::CXXMethodDecl* as_member(const FunctionDecl& definition) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&definition);
  return method != nullptr && method->isInstance() && !method->getParent()->isLambda() ? method
                                                                                       : nullptr;
}

class Resolver {
 public:
  Resolver(const Unit& unit, const FunctionDecl& definition)
      : unit_(unit),
        definition_(definition),
        attached_(find_attributes(definition).fallback),
        name_(name_in(*attached_.written(unit))),
        found_(look_up(unit, definition, name_)),
        member_(as_member(definition)) {}

  std::optional<model::FallbackCall> resolve() {
    if (name_.empty() || !name_.front().isOneOf(clang::tok::identifier, clang::tok::coloncolon)) {
      return refuse("is not the name of a function; write a function, and name it here");
    }
    if (definition_.isVariadic()) {
      return refuse(
          "cannot be given the '...' of a C variadic function; catch vt::Rejected instead");
    }
    if (found_ && !keep_visible()) {
      return refuse("is not declared before the body of '" + definition_.getNameAsString() +
                    "'; declare it earlier, or as a member of the class");
    }
    model::FallbackCall call;
    call.callee = callee();
    QualType rejection;
    for (const FunctionDecl* candidate : fallback_candidates(unit_, definition_)) {
      rejection = rejection.isNull() ? rejection_taken_by(*candidate) : rejection;
      call.is_awaited = call.is_awaited || is_awaited(*candidate);
    }
    call.takes_rejection = !rejection.isNull();
    call.is_resolved = can_resolve();
    if (!call.is_resolved) {
      return call;
    }
    const FunctionDecl* chosen = call.takes_rejection ? choose(rejection) : nullptr;
    if (chosen == nullptr) {
      call.takes_rejection = false;
      chosen = choose({});
    }
    const std::string reason = chosen == nullptr ? no_match() : misfit(*chosen);
    if (!reason.empty()) {
      return refuse(reason);
    }
    call.is_awaited = is_awaited(*chosen);
    return call;
  }

 private:
  std::nullopt_t refuse(const llvm::Twine& reason) const {
    unit_.error(attached_.location(), "vt::fallback: '" + unit_.spelling(name_) + "' " + reason);
    for (const clang::NamedDecl* declaration : found_.value_or(Declarations())) {
      unit_.note(declaration->getLocation(), "it is declared here");
    }
    return std::nullopt;
  }

  // A body sees all of its class, but only what comes before it of a namespace.
  bool keep_visible() {
    llvm::erase_if(*found_, [&](const clang::NamedDecl* declaration) {
      const clang::SourceLocation first = declaration->getCanonicalDecl()->getLocation();
      return !declaration->isCXXClassMember() && first.isValid() &&
             unit_.sources.isBeforeInTranslationUnit(definition_.getEndLoc(), first);
    });
    return !found_->empty();
  }

  bool is_awaited(const FunctionDecl& fallback) const {
    return is_coroutine(definition_) && is_awaitable(unit_, fallback.getReturnType());
  }

  bool is_of_own_class(const clang::NamedDecl* declaration) const {
    const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(declaration->getDeclContext());
    return member_ != nullptr && owner != nullptr &&
           (owner->Equals(member_->getParent()) || member_->getParent()->isDerivedFrom(owner));
  }

  // A member is called through the object, so that it is virtual and no parameter hides it.
  std::string callee() const {
    const bool on_object =
        member_ != nullptr &&
        (found_ ? is_of_own_class(found_->front()) && found_->front()->isCXXInstanceMember()
                : name_.size() == 1);
    if (!on_object) {
      return argument_text(unit_, attached_, name_, definition_);
    }
    const bool is_inherited =
        found_ && !found_->front()->getDeclContext()->Equals(member_->getParent());
    const std::string name = unit_.spelling(is_inherited ? name_ : name_.take_back());
    if (member_->isExplicitObjectMemberFunction()) {
      return "VT_FORWARD(" + parameter_name(definition_, 0) + ")." + name;
    }
    return (member_->getRefQualifier() == clang::RQ_RValue ? "::vt::woven::as_rvalue(*this)."
                                                           : "this->") +
           name;
  }

  // Templates and function objects are left to the compiler, which sees every instantiation.
  bool can_resolve() const {
    return found_ && !definition_.isTemplated() &&
           llvm::all_of(*found_, [&](const clang::NamedDecl* declaration) {
             const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&definition_);
             const bool is_lambda = method != nullptr && method->getParent()->isLambda();
             return declaration->getAsFunction() != nullptr &&
                    !(is_lambda && declaration->isCXXInstanceMember());
           });
  }

  clang::Expr* value_of(QualType type, clang::ExprValueKind kind) const {
    return new (unit_.ast)
        clang::OpaqueValueExpr(attached_.location(), type.getNonReferenceType(), kind);
  }

  clang::Expr* forwarded(QualType type) const {
    return value_of(type, type->isLValueReferenceType() ? clang::VK_LValue : clang::VK_XValue);
  }

  // The overload that the function's arguments select, with `rejection` after them unless null.
  const FunctionDecl* choose(QualType rejection) const {
    const bool on_object = is_of_own_class(found_->front());
    llvm::SmallVector<clang::Expr*> arguments;
    if (on_object) {
      arguments.push_back(forwarded(member_->getFunctionObjectParameterReferenceType()));
    }
    for (unsigned at = 0; at < definition_.getNumNonObjectParams(); ++at) {
      arguments.push_back(forwarded(definition_.getNonObjectParameter(at)->getType()));
    }
    if (!rejection.isNull()) {
      arguments.push_back(value_of(rejection, clang::VK_LValue));
    }
    clang::UnresolvedSet<4> functions;
    for (const clang::NamedDecl* declaration : *found_) {
      if (on_object || !declaration->isCXXInstanceMember()) {
        functions.addDecl(const_cast<clang::NamedDecl*>(declaration));
      }
    }
    clang::OverloadCandidateSet candidates(attached_.location(),
                                           clang::OverloadCandidateSet::CSK_Normal);
    unit_.sema.AddFunctionCandidates(functions, arguments, candidates, nullptr, false, false,
                                     on_object);
    clang::OverloadCandidateSet::iterator best = nullptr;
    const auto outcome = candidates.BestViableFunction(unit_.sema, attached_.location(), best);
    return outcome == clang::OR_Success ? best->Function : nullptr;
  }

  std::string no_match() const {
    const bool is_const = member_ != nullptr && member_->isConst();
    return "cannot be called with the arguments of '" + definition_.getNameAsString() +
           "'; give it the same parameters, and at most a const vt::Rejected& after them" +
           (is_const ? "; a member must be const too" : "") +
           (member_ == nullptr && found_->front()->isCXXClassMember() ? "; make it static" : "");
  }

  // Why the result of `chosen` cannot be the function's, or nothing.
  std::string misfit(const FunctionDecl& chosen) const {
    if (chosen.getCanonicalDecl() == definition_.getCanonicalDecl()) {
      return "is the limited function itself, so it would be rejected again; name another";
    }
    const QualType given = chosen.getReturnType();
    const QualType wanted = definition_.getReturnType();
    // What a coroutine may co_return is up to its promise, so the compiler judges that.
    if (is_coroutine(definition_) || given->isUndeducedType() ||
        unit_.ast.hasSameUnqualifiedType(given, wanted)) {
      return "";
    }
    const std::string types = "returns '" + given.getAsString() + "' where '" +
                              definition_.getNameAsString() + "' returns '" + wanted.getAsString() +
                              "'";
    if (!converts(given, wanted)) {
      return types + "; make it return the same type";
    }
    return dangles(given, wanted) ? types + ", which would dangle; make it return the same type"
                                  : "";
  }

  bool converts(QualType given, QualType wanted) const {
    const clang::AutoType* deduced = definition_.getDeclaredReturnType()->getContainedAutoType();
    if (deduced != nullptr) {
      return !deduced->isDecltypeAuto() &&
             unit_.ast.hasSameUnqualifiedType(given.getNonReferenceType(),
                                              wanted.getNonReferenceType());
    }
    if (given->isVoidType() || wanted->isVoidType()) {
      return false;
    }
    clang::Expr* result = value_of(given, clang::Expr::getValueKindForType(given));
    const clang::SourceLocation at = attached_.location();
    return !clang::InitializationSequence(unit_.sema,
                                          clang::InitializedEntity::InitializeResult(at, wanted),
                                          clang::InitializationKind::CreateCopy(at, at), result)
                .Failed();
  }

  bool dangles(QualType given, QualType wanted) const {
    if (wanted->isReferenceType()) {
      return !given->isReferenceType() ||
             unit_.sema.CompareReferenceRelationship(
                 attached_.location(), wanted.getNonReferenceType(), given.getNonReferenceType()) ==
                 clang::Sema::Ref_Incompatible;
    }
    const clang::CXXRecordDecl* view = wanted->getAsCXXRecordDecl();
    const clang::CXXRecordDecl* owner = given->getAsCXXRecordDecl();
    return view != nullptr && view->hasAttr<clang::PointerAttr>() && owner != nullptr &&
           owner->hasAttr<clang::OwnerAttr>();
  }

  const Unit& unit_;
  const FunctionDecl& definition_;
  Attached attached_;
  Tokens name_;
  std::optional<Declarations> found_;
  const clang::CXXMethodDecl* member_;
};

}  // namespace

std::vector<const FunctionDecl*> fallback_candidates(const Unit& unit,
                                                     const FunctionDecl& function) {
  std::vector<const FunctionDecl*> candidates;
  if (const Attached attached = find_attributes(function).fallback) {
    const Tokens name = name_in(*attached.written(unit));
    for (const auto* declaration : look_up(unit, function, name).value_or(Declarations())) {
      if (declaration->getAsFunction() != nullptr) {
        candidates.push_back(declaration->getAsFunction());
      }
    }
  }
  return candidates;
}

std::optional<model::FallbackCall> resolve_fallback(const Unit& unit,
                                                    const FunctionDecl& definition) {
  return Resolver(unit, definition).resolve();
}

}  // namespace vt::scan
