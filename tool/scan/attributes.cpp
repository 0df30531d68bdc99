#include "scan/attributes.hpp"

#include <clang/AST/Attr.h>
#include <clang/Basic/Version.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/Template.h>

namespace vt::scan {
namespace {

using clang::ParsedAttr;

// For ParsedAttrInfo::OptArgs. The count is checked later, with a better message than Clang's.
constexpr unsigned kAnyNumber = 15;

void report(clang::Sema& sema, const ParsedAttr& attribute, const llvm::Twine& message) {
  const unsigned id = sema.getDiagnostics().getCustomDiagID(clang::DiagnosticsEngine::Error, "%0");
  sema.getDiagnostics().Report(attribute.getLoc(), id) << message.str();
}

// Clang hands over a first argument that is a bare name without looking it up. A name that is not
// declared yet may be a member further down, so it is kept as a string in parentheses.
clang::Expr* expression_for(clang::Sema& sema, const clang::IdentifierLoc& argument) {
#if CLANG_VERSION_MAJOR >= 22
  const clang::DeclarationNameInfo name(argument.getIdentifierInfo(), argument.getLoc());
#else
  const clang::DeclarationNameInfo name(argument.Ident, argument.Loc);
#endif
  clang::LookupResult found(sema, name, clang::Sema::LookupOrdinaryName);
  if (sema.LookupName(found, sema.getCurScope())) {
    const clang::EnterExpressionEvaluationContext constant(
        sema, clang::Sema::ExpressionEvaluationContext::ConstantEvaluated);
    return sema.BuildDeclarationNameExpr({}, found, false).get();
  }
  const std::string text = name.getAsString();
  clang::Expr* literal = clang::StringLiteral::Create(
      sema.Context, text, clang::StringLiteralKind::Ordinary, false,
      sema.Context.getStringLiteralArrayType(sema.Context.CharTy, text.size()), name.getLoc());
  return new (sema.Context) clang::ParenExpr(name.getLoc(), name.getLoc(), literal);
}

// Why the attribute cannot stand on this declaration, or null. The rest waits for validate().
const char* misplacement(llvm::StringRef name, const clang::Decl& declaration) {
  if (llvm::isa<clang::CXXRecordDecl>(declaration)) {
    return name == kFallback ? "cannot be put on a class; put it on each member function" : nullptr;
  }
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
  if (function == nullptr) {
    return "applies only to functions and classes; put it before the function's declaration, after "
           "the keyword 'class', or after a lambda's captures";
  }
  // Only now does a lambda that is declared constexpr differ from one that merely could be.
  if (name == kLimit && function->isConstexpr()) {
    return "cannot limit a constexpr or consteval function, which may run at compile time; remove "
           "that keyword, or limit its caller";
  }
  return nullptr;
}

template <const llvm::StringLiteral& Name>
class Attribute : public clang::ParsedAttrInfo {
 public:
  Attribute() {
    OptArgs = kAnyNumber;
    // Clang parses arguments only if it knows the name without its namespace. A fallback's must
    // not be parsed: it may name overloads, or members that are not declared yet.
    Spellings = llvm::ArrayRef(spellings_).take_front(Name == kFallback ? 1 : 2);
  }

  AttrHandling handleDeclAttribute(clang::Sema& sema, clang::Decl* declaration,
                                   const ParsedAttr& attribute) const override {
    if (!attribute.hasScope()) {
      report(sema, attribute, "this attribute needs its namespace; write [[" + full_name_ + "]]");
      return AttributeNotApplied;
    }
    if (const char* reason = misplacement(Name, *declaration)) {
      report(sema, attribute, full_name_ + " " + reason);
      return AttributeNotApplied;
    }
    llvm::SmallVector<clang::Expr*> arguments;
    for (unsigned at = 0; at < attribute.getNumArgs(); ++at) {
      arguments.push_back(attribute.isArgIdent(at)
                              ? expression_for(sema, *attribute.getArgAsIdent(at))
                              : attribute.getArgAsExpr(at));
      if (arguments.back() == nullptr) {
        return AttributeNotApplied;
      }
    }
    declaration->addAttr(clang::AnnotateAttr::Create(sema.Context, full_name_, arguments.data(),
                                                     arguments.size(), attribute.getRange()));
    return AttributeApplied;
  }

 private:
  const std::string full_name_ = (kNamespace + Name).str();
  const Spelling spellings_[2] = {{ParsedAttr::AS_CXX11, full_name_.c_str()},
                                  {ParsedAttr::AS_CXX11, full_name_.c_str() + kNamespace.size()}};
};

template <const llvm::StringLiteral& Name>
void add_to_registry() {
  static const clang::ParsedAttrInfoRegistry::Add<Attribute<Name>> entry(Name, "");
}

}  // namespace

void instantiate_attributes(clang::Sema& sema, const clang::Decl& written_on,
                            const clang::FunctionDecl& instantiation) {
  auto* function = const_cast<clang::FunctionDecl*>(&instantiation);
  const clang::Sema::InstantiatingTemplate frame(sema, function->getLocation(), function);
  const clang::Sema::ContextRAII context(sema, function);
  const clang::LocalInstantiationScope locals(sema);
  sema.InstantiateAttrs(sema.getTemplateInstantiationArgs(function), &written_on, function);
}

void instantiate_value(clang::Sema& sema, const clang::VarDecl& member) {
  if (!member.hasInit() && member.getInstantiatedFromStaticDataMember() != nullptr) {
    sema.InstantiateVariableDefinition(member.getLocation(), const_cast<clang::VarDecl*>(&member));
  }
}

void register_attributes() {
  add_to_registry<kLimit>();
  add_to_registry<kFallback>();
  add_to_registry<kDownstream>();
  add_to_registry<kAllowUnlimited>();
  // Clang makes the instances on first use, with no lock, so parses on two threads would race.
  [[maybe_unused]] static const auto& instances = clang::getAttributePluginInstances();
}

}  // namespace vt::scan
