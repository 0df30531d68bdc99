// Teaches Clang the vt:: attributes. Each becomes an AnnotateAttr that is named "vt::NAME" and
// located where it is written, so Clang itself carries it to redeclarations and instantiations.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace clang {
class Decl;
class FunctionDecl;
class Sema;
class VarDecl;
}  // namespace clang

namespace vt::scan {

inline constexpr llvm::StringLiteral kNamespace = "vt::";
inline constexpr llvm::StringLiteral kLimit = "semaphore_limit";
inline constexpr llvm::StringLiteral kFallback = "fallback";
inline constexpr llvm::StringLiteral kDownstream = "downstream";
inline constexpr llvm::StringLiteral kAllowUnlimited = "allow_unlimited";
inline constexpr llvm::StringLiteral kAttributeNames[] = {kLimit, kFallback, kDownstream,
                                                          kAllowUnlimited};

// Call before the first parse. Later calls do nothing.
void register_attributes();

// Clang instantiates an attribute only from a template's first declaration, and a static member's
// value only once an expression uses it. These do what it leaves undone.
void instantiate_attributes(clang::Sema& sema, const clang::Decl& written_on,
                            const clang::FunctionDecl& instantiation);
void instantiate_value(clang::Sema& sema, const clang::VarDecl& member);

}  // namespace vt::scan
