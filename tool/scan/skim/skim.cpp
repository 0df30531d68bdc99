#include "scan/skim/skim.hpp"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Parse/Parser.h>

namespace vt::scan {
namespace {

// Unlike the log, this has the tokens that stand for pragmas.
std::vector<clang::Token> preprocess(clang::Preprocessor& preprocessor) {
  constexpr std::size_t kTokensOfALargeUnit = 1 << 20;
  std::vector<clang::Token> tokens;
  tokens.reserve(kTokensOfALargeUnit);
  preprocessor.EnterMainSourceFile();
  clang::Token token;
  for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
    tokens.push_back(token);
  }
  return tokens;
}

// A preprocessor that has reached its end takes no more tokens, so an empty file goes under them.
void replay(clang::Preprocessor& preprocessor, Tokens tokens) {
  const clang::FileID empty =
      preprocessor.getSourceManager().createFileID(llvm::MemoryBuffer::getMemBuffer(""));
  preprocessor.EnterSourceFile(empty, nullptr, {});
  preprocessor.EnterTokenStream(tokens, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
}

// Whether every declaration of the function is inside the one that holds its annotation.
bool is_local(const clang::FunctionDecl& function) {
  const auto* owner = llvm::dyn_cast<clang::CXXRecordDecl>(function.getDeclContext());
  return owner != nullptr && (owner->isLambda() || owner->isLocalClass() != nullptr);
}

}  // namespace

void Skim::parse(clang::Sema& sema, TokenLog& log) {
  clang::Preprocessor& preprocessor = sema.getPreprocessor();
  // The parser is made first, because it supplies the handlers of pragmas.
  clang::Parser parser(preprocessor, sema, /*SkipFunctionBodies=*/false);
  const std::vector<clang::Token> all = preprocess(preprocessor);
  log.find_attributes();
  selection_ = select(all, log.attributes(), preprocessor.getIdentifierTable(),
                      FilesWithBodies(preprocessor.getSourceManager()));
  replay(preprocessor, selection_.tokens);

  parser.Initialize();
  clang::Parser::DeclGroupPtrTy group;
  clang::Sema::ModuleImportState imports{};
  bool is_at_end = parser.ParseFirstTopLevelDecl(group, imports);
  while (!is_at_end) {
    is_at_end = parser.ParseTopLevelDecl(group, imports);
  }
  sema.getASTConsumer().HandleTranslationUnit(sema.getASTContext());
}

bool Skim::covers(const Unit& unit) const {
  for (const clang::Decl* declaration : unit.annotated) {
    const auto* record = llvm::dyn_cast<clang::CXXRecordDecl>(declaration);
    if (record != nullptr && record->hasDefinition() && record->isLocalClass() == nullptr &&
        !selection_.whole_classes.contains(record->getDefinition()->getBraceRange().getBegin())) {
      return false;
    }
  }
  llvm::DenseSet<clang::SourceLocation> limited;
  for (const clang::FunctionDecl* function : unit.limited) {
    limited.insert(function->getLocation());
  }
  NameSet also_unlimited;
  for (const clang::Token& name : selection_.free_definitions) {
    if (!limited.contains(name.getLocation())) {
      also_unlimited.insert(name.getIdentifierInfo());
    }
  }
  return llvm::all_of(unit.limited, [&](const clang::FunctionDecl* function) {
    const Name name = function->getIdentifier() != nullptr
                          ? function->getIdentifier()
                          : unit.preprocessor.getIdentifierInfo("operator");
    if (function->isCXXClassMember()) {
      return is_local(*function) || selection_.member_names.contains(name);
    }
    return selection_.free_names.contains(name) &&
           (function->isDefined() || !also_unlimited.contains(name));
  });
}

}  // namespace vt::scan
