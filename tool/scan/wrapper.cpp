#include "scan/wrapper.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

#include "scan/annotations.hpp"
#include "scan/argument_text.hpp"
#include "scan/coroutine.hpp"
#include "scan/fallback.hpp"
#include "scan/validate.hpp"

namespace vt::scan {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;

// Whether the token is in a file's own text, if perhaps in an argument of a macro there.
bool is_editable(const Unit& unit, SourceLocation token) {
  return unit.sources.getFileLoc(token) == unit.sources.getSpellingLoc(token);
}

bool place_body(const Unit& unit, const clang::Stmt& body, PlacedWrapper& placed) {
  const clang::SourceManager& sources = unit.sources;
  model::Wrapper& wrapper = placed.wrapper;
  placed.first_token = body.getBeginLoc();
  SourceLocation start = sources.getSpellingLoc(placed.first_token);
  if (llvm::isa<clang::CompoundStmt>(body) && is_editable(unit, placed.first_token)) {
    start = clang::Lexer::getLocForEndOfToken(start, 0, sources, unit.ast.getLangOpts());
  } else {
    // A function-try-block, or a macro that is the whole body. Either gets new braces around it,
    // so that its handlers do not catch the function's own rejection.
    const clang::CharSourceRange range = clang::Lexer::makeFileCharRange(
        clang::CharSourceRange::getTokenRange(body.getSourceRange()), sources,
        unit.ast.getLangOpts());
    if (range.isInvalid()) {
      return false;
    }
    start = range.getBegin();
    wrapper.end = sources.getFileOffset(range.getEnd());
  }
  placed.file = sources.getFileID(start);
  wrapper.start = sources.getFileOffset(start);
  wrapper.place = unit.place(start);
  const SourceLocation outermost = sources.getExpansionLoc(placed.first_token);
  wrapper.is_in_macro_argument = placed.first_token.isMacroID() && outermost != start;
  return true;
}

void add_parameters(const Unit& unit, const FunctionDecl& definition, PlacedWrapper& placed) {
  for (unsigned at = 0; at < definition.getNumParams(); ++at) {
    const clang::ParmVarDecl& declared = *definition.getParamDecl(at);
    model::Parameter parameter{parameter_name(definition, at), declared.isParameterPack(), {}};
    if (declared.getIdentifier() == nullptr) {
      const SourceLocation name = unit.sources.getSpellingLoc(declared.getLocation());
      if (!is_editable(unit, declared.getLocation()) ||
          unit.sources.getFileID(name) != placed.file) {
        unit.error(declared.getLocation(),
                   "this parameter must be passed to the fallback, and a macro hides the place "
                   "for its name; name it");
      }
      parameter.unnamed_at = unit.sources.getFileOffset(name);
    }
    if (!declared.isExplicitObjectParameter()) {
      placed.wrapper.fallback->parameters.push_back(std::move(parameter));
    } else if (parameter.unnamed_at) {
      unit.error(declared.getLocation(), "the fallback needs the object; name this parameter");
    }
  }
}

std::string limit_arguments(const Unit& unit, const FunctionDecl& definition,
                            const model::Limit& limit) {
  const Attached attached = find_attributes(definition).limit;
  const WrittenAttribute& written = *attached.written(unit);
  // An explicit specialisation has none of the template parameters that the arguments may name.
  const bool cannot_repeat =
      definition.getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization &&
      attached.owner != &definition;
  if (!limit.is_dependent() && (cannot_repeat || has_literal_arguments(unit, written))) {
    return "";
  }
  return argument_text(unit, attached, written.arguments, definition);
}

std::string noexcept_condition(const Unit& unit, const FunctionDecl& definition) {
  const auto* type = definition.getType()->getAs<clang::FunctionProtoType>();
  if (type->getExceptionSpecType() != clang::EST_DependentNoexcept) {
    return "";
  }
  // The range of the expression itself may end inside a ">>".
  const Tokens specifier = unit.tokens.from(definition.getExceptionSpecSourceRange().getBegin());
  std::string condition;
  for (const clang::Token& token : bracketed(specifier.drop_front())) {
    condition += unit.spelling(token) + ' ';
  }
  return condition;
}

}  // namespace

std::optional<PlacedWrapper> describe_wrapper(const Unit& unit, const FunctionDecl& definition) {
  const AttachedSet attached = find_attributes(definition);
  PlacedWrapper placed;
  model::Wrapper& wrapper = placed.wrapper;
  wrapper.function = definition.getQualifiedNameAsString();
  const clang::Stmt* body = written_body(definition);
  if (body == nullptr || !place_body(unit, *body, placed)) {
    unit.error(definition.getLocation(),
               "'" + wrapper.function +
                   "' cannot be limited, because a macro writes both its head and its opening "
                   "brace; write the braces outside the macro, or call a limited function from it");
    unit.note(attached.limit.location(), "its limit is here");
    return std::nullopt;
  }
  wrapper.limit = *annotations_of(unit, definition).limit;
  wrapper.arguments = limit_arguments(unit, definition, wrapper.limit);
  if (is_coroutine(definition)) {
    wrapper.coroutine = describe_coroutine(unit, definition);
  }
  wrapper.depth = nesting_depth(definition);
  wrapper.is_noexcept = is_noexcept(definition);
  wrapper.noexcept_condition = noexcept_condition(unit, definition);
  if (attached.fallback) {
    wrapper.fallback = resolve_fallback(unit, definition);
    if (!wrapper.fallback) {
      return std::nullopt;
    }
    add_parameters(unit, definition, placed);
  }
  return placed;
}

}  // namespace vt::scan
