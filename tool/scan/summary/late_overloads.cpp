#include "scan/summary/late_overloads.hpp"

#include <clang/AST/DeclTemplate.h>

#include "scan/summary/skeletons.hpp"

namespace vt::scan {
namespace {

using llvm::dyn_cast;

bool is_late(const clang::Decl& declaration) {
  return !declaration.getCanonicalDecl()->isFromASTFile();
}

// The class, enumeration or class template that a type is made from, or null.
const clang::Decl* declaration_of(clang::QualType type) {
  const clang::Type& inner = innermost(type);
  if (const auto* generic = dyn_cast<clang::TemplateSpecializationType>(&inner)) {
    return generic->getTemplateName().getAsTemplateDecl();
  }
  return inner.getAsTagDecl();
}

// An instance of the preamble can have given no argument of such a type.
bool is_late(clang::QualType type) {
  const clang::Decl* declaration = declaration_of(type);
  return declaration != nullptr && is_late(*declaration);
}

bool might_be_chosen(const clang::ClassTemplatePartialSpecializationDecl& partial) {
  return !is_late(*partial.getSpecializedTemplate()) &&
         llvm::none_of(partial.getTemplateArgs().asArray(), [](const auto& argument) {
           return argument.getKind() == clang::TemplateArgument::Type &&
                  is_late(argument.getAsType());
         });
}

// An instance finds a later function only by an unqualified call, in the namespace of an argument's
// type.
bool might_be_chosen(const clang::FunctionDecl& function, const model::Preamble& preamble,
                     Library& library) {
  const clang::IdentifierInfo* name = function.getIdentifier();
  if (!is_late(function) || function.isCXXClassMember() ||
      (name != nullptr &&
       !std::ranges::binary_search(preamble.open_calls, hash_of_word(name->getName())))) {
    return false;
  }
  bool is_found = false;
  for (const clang::ParmVarDecl* parameter : function.parameters()) {
    const clang::QualType type = parameter->getType();
    if (is_late(type)) {
      return false;
    }
    const clang::Decl* declaration = declaration_of(type);
    is_found = is_found || type->isDependentType() ||
               (declaration != nullptr &&
                (!library.owns(*declaration) || library.mentions_program(*declaration) ||
                 declaration->getDeclContext()->getEnclosingNamespaceContext()->Equals(
                     function.getEnclosingNamespaceContext())));
  }
  return is_found;
}

}  // namespace

std::vector<std::uint64_t> find_open_calls(Tokens tokens) {
  namespace tok = clang::tok;
  // The language itself calls these, for loops over ranges and for structured bindings.
  std::set<std::uint64_t> names = {hash_of_word("begin"), hash_of_word("end"), hash_of_word("get")};
  for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
    const bool is_qualified = tokens[at - 1].isOneOf(tok::coloncolon, tok::period, tok::arrow);
    const bool is_declared = tokens[at - 1].isOneOf(tok::identifier, tok::kw_void, tok::kw_auto);
    if (tokens[at].is(tok::identifier) && tokens[at + 1].isOneOf(tok::l_paren, tok::less) &&
        !is_qualified && !is_declared) {
      names.insert(hash_of_word(word_of(tokens[at])));
    }
  }
  return {names.begin(), names.end()};
}

bool has_late_overloads(const clang::DeclContext& scope, const model::Preamble& preamble,
                        Library& library) {
  return llvm::any_of(scope.noload_decls(), [&](const clang::Decl* declaration) {
    if (declaration->isFromASTFile() || library.owns(declaration->getLocation())) {
      return false;
    }
    if (llvm::isa<clang::LinkageSpecDecl>(declaration) ||
        (llvm::isa<clang::NamespaceDecl>(declaration) && !is_late(*declaration))) {
      return has_late_overloads(*llvm::cast<clang::DeclContext>(declaration), preamble, library);
    }
    if (const auto* partial =
            dyn_cast<clang::ClassTemplatePartialSpecializationDecl>(declaration)) {
      return might_be_chosen(*partial);
    }
    const clang::FunctionDecl* function = declaration->getAsFunction();
    return function != nullptr && might_be_chosen(*function, preamble, library);
  });
}

}  // namespace vt::scan
