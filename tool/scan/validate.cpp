#include "scan/validate.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include "scan/annotations.hpp"
#include "scan/attributes.hpp"
#include "scan/evaluate.hpp"

namespace vt::scan {
namespace {

// Walks declarations as they are written. Lambdas and local classes are declarations of the
// function that holds them, so no statement need be visited.
struct Collector {
  void visit(const clang::Decl* declaration) {
    if (const auto* befriended = llvm::dyn_cast<clang::FriendDecl>(declaration)) {
      declaration = befriended->getFriendDecl();
    }
    if (const auto* generic = llvm::dyn_cast_or_null<clang::TemplateDecl>(declaration)) {
      declaration = generic->getTemplatedDecl();
    }
    if (declaration == nullptr || is_instantiation(*declaration)) {
      return;
    }
    if (!written_on(*declaration).empty()) {
      annotated.insert(declaration);
    }
    const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    if (function != nullptr && find_attributes(*function).limit) {
      limited.insert(function);
    }
    if (const auto* context = llvm::dyn_cast<clang::DeclContext>(declaration)) {
      for (const clang::Decl* inner : context->decls()) {
        visit(inner);
      }
    }
  }

  static bool is_instantiation(const clang::Decl& declaration) {
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
      return function->isTemplateInstantiation();
    }
    const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(&declaration);
    return record != nullptr &&
           clang::isTemplateInstantiation(record->getTemplateSpecializationKind());
  }

  llvm::SetVector<const clang::Decl*> annotated;
  llvm::SetVector<const clang::FunctionDecl*> limited;
};

void report_unattached(const Unit& unit, const WrittenAttribute& written) {
  if (llvm::is_contained(kAttributeNames, written.name)) {
    unit.error(written.location,
               "vt::" + written.name +
                   " has no effect here; put it at the start of a function's declaration, no later "
                   "than its definition, or after the keyword 'class'");
    return;
  }
  const auto* nearest = llvm::min_element(kAttributeNames, [&](auto left, auto right) {
    return written.name.edit_distance(left) < written.name.edit_distance(right);
  });
  unit.error(written.location,
             "unknown attribute vt::" + written.name + "; did you mean vt::" + *nearest + "?");
}

// Why no wrapper can be made for the function, or null.
const char* obstacle(const clang::FunctionDecl& function) {
  if (llvm::isa<clang::CXXConstructorDecl>(function)) {
    return "a constructor, whose member initialisers run before its body; move the work into a "
           "function and limit that";
  }
  if (llvm::isa<clang::CXXDestructorDecl>(function)) {
    return "a destructor; move the work into a function and limit that";
  }
  if (llvm::isa<clang::CXXDeductionGuideDecl>(function)) {
    return "a deduction guide, which never runs; remove the annotation";
  }
  if (function.getCanonicalDecl()->isPureVirtual()) {
    return "a pure virtual function, because attributes do not pass to overriders; annotate each "
           "override";
  }
  const clang::FunctionDecl* definition = function.getDefinition();
  if (function.isDeleted() || (definition != nullptr && definition->isDefaulted())) {
    return "a defaulted or deleted function, which has no body; write the body, or remove the "
           "annotation";
  }
  return nullptr;
}

void validate_limit(const Unit& unit, const Attached& attached) {
  evaluate_limit(unit, attached, Problems::kReport);
  const auto* function = llvm::dyn_cast<clang::FunctionDecl>(attached.owner);
  if (const char* reason = function != nullptr ? obstacle(*function) : nullptr) {
    unit.error(attached.location(), llvm::Twine("vt::semaphore_limit cannot limit ") + reason);
  }
}

void validate_fallback(const Unit& unit, const Attached& attached) {
  const WrittenAttribute* written = unit.tokens.attribute_at(attached.location());
  if (written == nullptr || written->arguments.empty()) {
    unit.error(attached.location(), "vt::fallback takes one argument, the name of a function");
  } else if (!find_attributes(*attached.owner->getAsFunction()).limit) {
    unit.error(attached.location(),
               "vt::fallback is never called, because the function has no limit; add "
               "vt::semaphore_limit, or remove the fallback");
  }
}

bool say_the_same(const Unit& unit, const Attached& left, const Attached& right) {
  if (left.name() == kLimit) {
    const model::Limit one = evaluate_limit(unit, left, Problems::kIgnore);
    const model::Limit other = evaluate_limit(unit, right, Problems::kIgnore);
    if (!one.is_dependent() && !other.is_dependent()) {
      return one.permits == other.permits && one.resource == other.resource &&
             one.timeout == other.timeout;
    }
  }
  const auto words = [&](const Attached& attached) {
    std::vector<std::string> all;
    if (const WrittenAttribute* written = unit.tokens.attribute_at(attached.location())) {
      for (const Tokens argument : written->arguments) {
        for (const clang::Token& token : argument) {
          all.push_back(unit.spelling(token));
        }
      }
    }
    return all;
  };
  return words(left) == words(right);
}

// Only one limit and one fallback can be obeyed, so any other must repeat it.
void validate_repeats(const Unit& unit, const Attached& attached) {
  for (const clang::Decl* earlier = attached.owner; earlier != nullptr;
       earlier = earlier->getPreviousDecl()) {
    for (const Attached& other : written_on(*earlier)) {
      if (other.attribute == attached.attribute) {
        break;
      }
      if (other.name() == attached.name() && !say_the_same(unit, attached, other)) {
        unit.error(attached.location(), "a second, different vt::" + attached.name() +
                                            "; keep one, or split the function in two");
        unit.note(other.location(), "the first is here");
        return;
      }
    }
  }
}

}  // namespace

std::vector<const clang::Decl*> collect_annotated(Unit& unit) {
  if (unit.tokens.attributes().empty()) {
    return {};
  }
  Collector collector;
  collector.visit(unit.ast.getTranslationUnitDecl());
  unit.limited.assign(collector.limited.begin(), collector.limited.end());
  return {collector.annotated.begin(), collector.annotated.end()};
}

std::vector<const WrittenAttribute*> unattached_attributes(
    const Unit& unit, const std::vector<const clang::Decl*>& annotated) {
  llvm::DenseSet<clang::SourceLocation> attached;
  for (const clang::Decl* declaration : annotated) {
    for (const Attached& attribute : written_on(*declaration)) {
      attached.insert(attribute.location());
    }
  }
  std::vector<const WrittenAttribute*> rest;
  for (const WrittenAttribute& written : unit.tokens.attributes()) {
    if (!attached.contains(written.location)) {
      rest.push_back(&written);
    }
  }
  return rest;
}

void validate(const Unit& unit, const std::vector<const clang::Decl*>& annotated) {
  for (const WrittenAttribute* written : unattached_attributes(unit, annotated)) {
    report_unattached(unit, *written);
  }
  for (const clang::Decl* declaration : annotated) {
    for (const Attached& attached : written_on(*declaration)) {
      if (attached.name() == kLimit) {
        validate_limit(unit, attached);
        validate_repeats(unit, attached);
      } else if (attached.name() == kFallback) {
        validate_fallback(unit, attached);
        validate_repeats(unit, attached);
      } else {
        evaluate_text(unit, attached, Problems::kReport);
      }
    }
  }
}

}  // namespace vt::scan
