// Teaches Clang the vt:: attributes. Each becomes an AnnotateAttr that is named "vt::NAME" and
// located where it is written, so Clang itself carries it to redeclarations and instantiations.
#pragma once

#include <llvm/ADT/StringRef.h>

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

}  // namespace vt::scan
