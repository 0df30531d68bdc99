#include "scan/summary/body.hpp"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/SaveAndRestore.h>

namespace vt::scan {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using model::kOutside;

// The statement that a block ends with.
const clang::Stmt* last_of(const clang::Stmt* statement) {
  const auto* block = dyn_cast<clang::CompoundStmt>(statement);
  if (block != nullptr && !block->body_empty()) {
    return last_of(block->body_back());
  }
  const auto* expression = dyn_cast<clang::Expr>(statement);
  return expression != nullptr ? expression->IgnoreImplicit() : statement;
}

bool returns(const clang::Stmt* branch) {
  return isa<clang::ReturnStmt, clang::CoreturnStmt>(last_of(branch));
}

bool jumps_away(const clang::Stmt* branch) {
  return returns(branch) ||
         isa<clang::CXXThrowExpr, clang::ContinueStmt, clang::BreakStmt>(last_of(branch));
}

}  // namespace

void Body::read(const clang::Decl& declaration) {
  scopes_.emplace_back();
  if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
    declare(*variable);
  } else {
    read_function(llvm::cast<clang::FunctionDecl>(declaration));
  }
  close_scope();
  forget_unused_locals();
}

// A slot that nothing reads counts as read from outside. That cannot be so of a local variable,
// such as the end of a loop's range.
void Body::forget_unused_locals() {
  while (!locals_.empty()) {
    std::set<model::Id> unused = locals_;
    for (const model::Call& call : function_.calls) {
      unused.erase(call.target);
      for (const model::Argument& argument : call.arguments) {
        unused.erase(argument.value);
      }
    }
    for (const model::Flow& flow : function_.flows) {
      unused.erase(flow.value);
    }
    if (std::erase_if(function_.flows,
                      [&](const model::Flow& flow) { return unused.contains(flow.slot); }) == 0) {
      return;
    }
  }
}

void Body::read_function(const clang::FunctionDecl& function) {
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (!function_.is_virtual && !function_.is_coroutine) {
    result_slot_ = model::result_of(function_.id);
  }
  if (method != nullptr && clang::isLambdaCallOperator(method)) {
    permits_.held = symbols_.captured_permits(*method->getParent());
  }
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    if (!parameter->getType()->isLValueReferenceType() &&
        library_.is_class(parameter->getType(), "vt::Permit")) {
      hold(HeldPermit{nullptr, "", true}, *parameter);
    }
  }
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
    for (const clang::CXXCtorInitializer* initialiser : constructor->inits()) {
      const clang::FieldDecl* field = initialiser->getAnyMember();
      store(value_of(initialiser->getInit()), field != nullptr ? slot_of_field(*field) : kOutside,
            initialiser->getSourceLocation());
    }
    // Once an object exists its virtual functions can run, though nothing need name them.
    for (const clang::CXXMethodDecl* member : constructor->getParent()->methods()) {
      if (member->isVirtual()) {
        symbols_.refer(*member);
      }
    }
  }
  value_of(function.getBody());
  if (const auto* destructor = dyn_cast<clang::CXXDestructorDecl>(&function)) {
    destroy_members(*destructor);
  }
}

void Body::destroy_members(const clang::CXXDestructorDecl& destructor) {
  const clang::CXXRecordDecl& record = *destructor.getParent();
  if (record.isUnion()) {
    return;
  }
  for (const clang::FieldDecl* field : record.fields()) {
    destroy(field->getType(), read_name(*field), destructor.getLocation());
  }
  for (const clang::CXXBaseSpecifier& base : record.bases()) {
    destroy(base.getType(), {}, destructor.getLocation());
  }
}

Body::Values Body::value_of(const clang::Stmt* statement) {
  if (statement == nullptr) {
    return {};
  }
  const auto* expression = dyn_cast<clang::Expr>(statement);
  return expression != nullptr ? read_expression(*expression) : read_statement(*statement);
}

Body::Values Body::read_statement(const clang::Stmt& statement) {
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(&statement)) {
    for (const clang::Decl* declaration : declarations->decls()) {
      if (const auto* variable = dyn_cast<clang::VarDecl>(declaration)) {
        declare(*variable);
      } else {
        symbols_.add_definitions(*declaration);
      }
    }
    return {};
  }
  if (const auto* returned = dyn_cast<clang::ReturnStmt>(&statement)) {
    store(value_of(returned->getRetValue()), result_slot_, returned->getBeginLoc());
    return {};
  }
  if (const auto* choice = dyn_cast<clang::IfStmt>(&statement)) {
    read_if(*choice);
    return {};
  }
  // A later round of a loop runs after all that an earlier one did.
  if (isa<clang::ForStmt, clang::CXXForRangeStmt, clang::WhileStmt, clang::DoStmt>(statement)) {
    permits_.touch_all_in(&statement);
  }
  const auto* coroutine = dyn_cast<clang::CoroutineBodyStmt>(&statement);
  Values last;  // The value of a GNU statement expression.
  scopes_.emplace_back();
  for (const clang::Stmt* child : statement.children()) {
    // A coroutine's body names its parameters, not its frame's copies of them.
    if (coroutine == nullptr || !llvm::is_contained(coroutine->getParamMoves(), child)) {
      last = value_of(child);
    }
  }
  close_scope();
  return last;
}

Body::Values Body::read_in_scope(const clang::Stmt* statement) {
  scopes_.emplace_back();
  Values values = value_of(statement);
  close_scope();
  return values;
}

void Body::read_if(const clang::IfStmt& choice) {
  scopes_.emplace_back();
  value_of(choice.getInit());
  value_of(choice.getConditionVariableDeclStmt());
  value_of(choice.getCond());
  const auto kept = choice.getNondiscardedCase(symbols_.unit().ast);
  for (const bool is_else : {false, true}) {
    const clang::Stmt* branch = is_else ? choice.getElse() : choice.getThen();
    if (branch == nullptr || (kept && *kept != branch)) {
      continue;
    }
    std::vector<HeldPermit> after = permits_.held;
    if (HeldPermit* tested = permits_.tested_by(choice.getCond(), is_else)) {
      tested->is_sure = true;
    }
    read_in_scope(branch);
    if (!returns(branch)) {
      std::erase_if(after, [&](const HeldPermit& before) {
        return llvm::none_of(
            permits_.held, [&](const HeldPermit& now) { return now.variable == before.variable; });
      });
    }
    permits_.held = std::move(after);
  }
  HeldPermit* required = permits_.tested_by(choice.getCond(), true);
  if (required != nullptr && jumps_away(choice.getThen())) {
    // It is known to be held only for the rest of the block that tested it.
    const clang::ValueDecl& variable = *required->variable;
    const HeldPermit known{&variable, required->resource, true, scopes_.size() - 1};
    if (required->depth < scopes_.size()) {
      permits_.held.push_back(known);
    }
  }
  close_scope();
}

void Body::declare(const clang::VarDecl& variable) {
  const clang::SourceLocation location = variable.getLocation();
  std::optional<HeldPermit> permit = permits_.given_by(variable.getInit());
  const Values values = value_of(variable.getInit());
  if (!values.empty()) {
    store(values, symbols_.slot(variable), location);
    if (variable.hasLocalStorage()) {
      locals_.insert(symbols_.slot(variable));
    }
  }
  if (const auto* decomposed = dyn_cast<clang::DecompositionDecl>(&variable)) {
    for (const clang::BindingDecl* binding : decomposed->bindings()) {
      if (const clang::VarDecl* holder = binding->getHoldingVar()) {
        declare(*holder);
      }
    }
  }
  if (variable.isStaticLocal()) {
    destroy_elsewhere(variable.getType(), location);
    return;
  }
  scopes_.back().push_back(&variable);
  hold(std::move(permit), variable);
}

void Body::hold(std::optional<HeldPermit> permit, const clang::ValueDecl& variable) {
  if (permit) {
    permit->variable = &variable;
    permit->depth = scopes_.size();
    permits_.held.push_back(std::move(*permit));
  }
}

void Body::close_scope() {
  for (const clang::VarDecl* variable : llvm::reverse(scopes_.back())) {
    std::erase_if(permits_.held, [&](const HeldPermit& held) { return held.variable == variable; });
    if (const auto* cleanup = variable->getAttr<clang::CleanupAttr>()) {
      invoke({*cleanup->getFunctionDecl(), variable->getLocation()});
    }
    if (variable->getType().isDestructedType() != clang::QualType::DK_none) {
      destroy(variable->getType(), read_name(*variable), variable->getLocation());
    }
  }
  std::erase_if(permits_.held,
                [&](const HeldPermit& held) { return held.depth == scopes_.size(); });
  scopes_.pop_back();
}

Body::Values Body::read_expression(const clang::Expr& expression) {
  const clang::SourceLocation location = expression.getExprLoc();
  if (isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(expression)) {
    return {};
  }
  if (is_constant_use(expression)) {
    return read_name(*llvm::cast<clang::DeclRefExpr>(expression.IgnoreImpCasts())->getDecl());
  }
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression)) {
    permits_.touch(*reference->getDecl());
    return read_name(*reference->getDecl());
  }
  if (const auto* member = dyn_cast<clang::MemberExpr>(&expression)) {
    Values base = value_of(member->getBase());
    const clang::ValueDecl& named = *member->getMemberDecl();
    if (!isa<clang::FieldDecl>(named) || !library_.owns(named)) {
      return read_name(named);
    }
    return library_.holds_callables(expression.getType()) ? base : Values();
  }
  if (const auto* call = dyn_cast<clang::CallExpr>(&expression)) {
    return read_call(*call);
  }
  if (const auto* construction = dyn_cast<clang::CXXConstructExpr>(&expression)) {
    return read_construction(*construction);
  }
  if (const auto* inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&expression)) {
    return invoke({*inherited->getConstructor(), location});
  }
  if (const auto* temporary = dyn_cast<clang::CXXBindTemporaryExpr>(&expression)) {
    Values values = value_of(temporary->getSubExpr());
    destroy(expression.getType(), values, location);
    return values;
  }
  if (const auto* allocation = dyn_cast<clang::CXXNewExpr>(&expression)) {
    if (allocation->getOperatorNew() != nullptr) {
      invoke({*allocation->getOperatorNew(), location});
    }
    store(read_children(expression), kOutside, location);
    return {};
  }
  if (const auto* deletion = dyn_cast<clang::CXXDeleteExpr>(&expression)) {
    destroy(deletion->getDestroyedType(), value_of(deletion->getArgument()), location, true);
    if (deletion->getOperatorDelete() != nullptr) {
      invoke({*deletion->getOperatorDelete(), location});
    }
    return {};
  }
  if (const auto* lambda = dyn_cast<clang::LambdaExpr>(&expression)) {
    read_lambda(*lambda);
    return {};
  }
  if (const auto* list = dyn_cast<clang::InitListExpr>(&expression)) {
    value_of(list->getArrayFiller());
    return list->isTransparent() ? value_of(list->getInit(0)) : read_list(*list, list->inits());
  }
  if (const auto* list = dyn_cast<clang::CXXParenListInitExpr>(&expression)) {
    return read_list(*list, list->getInitExprs());
  }
  if (const auto* argument = dyn_cast<clang::CXXDefaultArgExpr>(&expression)) {
    return value_of(argument->getExpr());
  }
  if (const auto* initial = dyn_cast<clang::CXXDefaultInitExpr>(&expression)) {
    return value_of(initial->getExpr());
  }
  if (const auto* suspension = dyn_cast<clang::CoroutineSuspendExpr>(&expression)) {
    const llvm::SaveAndRestore awaiting(is_awaiting_, true);
    store(value_of(suspension->getCommonExpr()), kOutside, location);
    value_of(suspension->getReadyExpr());
    value_of(suspension->getSuspendExpr());
    return value_of(suspension->getResumeExpr());
  }
  const auto* binary = dyn_cast<clang::BinaryOperator>(&expression);
  if (binary != nullptr && binary->getOpcode() == clang::BO_Assign) {
    if (const auto* target = dyn_cast<clang::DeclRefExpr>(binary->getLHS())) {
      permits_.reassign(*target->getDecl());
    }
    if (const Values values = value_of(binary->getRHS()); !values.empty()) {
      store(values, slot_of(*binary->getLHS()), location);
    }
    return value_of(binary->getLHS());
  }
  Values values = read_children(expression);
  const clang::QualType type = expression.getType();
  if (values.empty() || library_.holds_callables(type)) {
    return values;
  }
  const bool is_only_tested =
      type->isBooleanType() || (type->isVoidType() && !isa<clang::CXXThrowExpr>(expression));
  if (!is_only_tested) {
    store(values, kOutside, location);
  }
  return {};
}

Body::Values Body::read_children(const clang::Expr& expression) {
  // What is assigned in one arm of ?:, && or || does not hold after it.
  const bool may_branch =
      isa<clang::AbstractConditionalOperator, clang::BinaryOperator>(expression);
  Values values;
  for (const clang::Stmt* child : expression.children()) {
    values.append(may_branch ? read_in_scope(child) : value_of(child));
  }
  return values;
}

Body::Values Body::read_name(const clang::ValueDecl& named) {
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&named)) {
    return callable(*function, true);
  }
  const auto* variable = dyn_cast<clang::VarDecl>(&named);
  if (variable != nullptr && variable->isFileVarDecl()) {
    symbols_.refer_to_global(*variable);
  }
  if (!library_.holds_callables(named.getType())) {
    return {};
  }
  if (const auto* binding = dyn_cast<clang::BindingDecl>(&named)) {
    return value_of(binding->getBinding());
  }
  return {symbols_.slot(named)};
}

Body::Values Body::read_list(const clang::Expr& list, llvm::ArrayRef<const clang::Expr*> elements) {
  const clang::CXXRecordDecl* record = list.getType()->getAsCXXRecordDecl();
  std::vector<const clang::FieldDecl*> fields;  // Null for a base class.
  if (record != nullptr && !record->isUnion()) {
    fields.resize(record->getNumBases());
    llvm::copy_if(record->fields(), std::back_inserter(fields),
                  [](const clang::FieldDecl* field) { return !field->isUnnamedBitField(); });
  }
  Values kept;
  for (std::size_t at = 0; at < elements.size(); ++at) {
    const Values values = value_of(elements[at]);
    if (library_.holds_callables(list.getType())) {
      kept.append(values);
    } else if (!values.empty()) {
      const bool is_field = at < fields.size() && fields[at] != nullptr;
      store(values, is_field ? slot_of_field(*fields[at]) : kOutside, elements[at]->getExprLoc());
    }
  }
  return kept;
}

// The lambda's body names the variables that it captures, so a capture moves no callable.
void Body::read_lambda(const clang::LambdaExpr& lambda) {
  std::vector<HeldPermit> moved_in;
  for (const auto [capture, initialiser] : llvm::zip(lambda.captures(), lambda.capture_inits())) {
    if (!lambda.isInitCapture(&capture)) {
      for (const model::Id captured : value_of(initialiser)) {
        locals_.erase(captured);
      }
      continue;
    }
    const clang::ValueDecl& variable = *capture.getCapturedVar();
    if (std::optional<HeldPermit> permit = permits_.given_by(initialiser)) {
      moved_in.push_back({&variable, permit->resource, permit->is_sure});
    }
    if (const Values values = value_of(initialiser); !values.empty()) {
      store(values, symbols_.slot(variable), capture.getLocation());
    }
  }
  if (!moved_in.empty()) {
    symbols_.captured_permits(*lambda.getLambdaClass()) = std::move(moved_in);
  }
  if (!lambda.isGenericLambda()) {
    symbols_.refer(*lambda.getCallOperator());
  }
}

// Where an assignment to `place` lands. Through a pointer or a reference, it could be anywhere.
model::Id Body::slot_of(const clang::Expr& place) {
  const clang::Expr* bare = place.IgnoreParenImpCasts();
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(bare)) {
    const clang::ValueDecl& variable = *reference->getDecl();
    const bool is_own_object = isa<clang::VarDecl>(variable) &&
                               !isa<clang::ParmVarDecl>(variable) &&
                               !variable.getType()->isReferenceType();
    return is_own_object ? symbols_.slot(variable) : kOutside;
  }
  if (const auto* member = dyn_cast<clang::MemberExpr>(bare)) {
    const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    return field != nullptr && !field->getType()->isReferenceType() ? slot_of_field(*field)
                                                                    : kOutside;
  }
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(bare)) {
    const clang::Expr& array = *element->getBase()->IgnoreParenImpCasts();
    return array.getType()->isArrayType() ? slot_of(array) : kOutside;
  }
  const auto* element = dyn_cast<clang::CXXOperatorCallExpr>(bare);
  if (element != nullptr && element->getOperator() == clang::OO_Subscript &&
      library_.has_role(*element->getDirectCallee(), model::Role::kStores)) {
    return slot_of(*element->getArg(0));
  }
  return kOutside;
}

model::Id Body::slot_of_field(const clang::FieldDecl& field) {
  const bool is_followed = library_.holds_callables(field.getType()) && !library_.owns(field) &&
                           !field.getParent()->isUnion();
  return is_followed ? symbols_.slot(field) : kOutside;
}

void Body::store(const Values& values, model::Id slot, clang::SourceLocation location) {
  for (const model::Id value : values) {
    function_.flows.push_back({value, slot, symbols_.site(location)});
  }
}

}  // namespace vt::scan
