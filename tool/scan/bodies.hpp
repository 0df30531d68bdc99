#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/DenseMap.h>

namespace vt::scan {

// The files whose functions' bodies may matter to weaving. A body may hold an annotated lambda or
// local class, and a limited coroutine's helpers are searched for calls back into its resource.
class FilesWithBodies {
 public:
  explicit FilesWithBodies(const clang::SourceManager& sources) : sources_(sources) {}

  bool hold(clang::SourceLocation location);

 private:
  const clang::SourceManager& sources_;
  llvm::DenseMap<clang::FileID, bool> known_;
};

}  // namespace vt::scan
