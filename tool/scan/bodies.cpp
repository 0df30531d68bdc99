#include "scan/bodies.hpp"

#include <clang/Basic/SourceManager.h>

#include "scan/attributes.hpp"

namespace vt::scan {

bool FilesWithBodies::hold(clang::SourceLocation location) {
  const clang::FileID file = sources_.getFileID(sources_.getExpansionLoc(location));
  const auto [entry, is_new] = known_.try_emplace(file);
  if (is_new) {
    const llvm::StringRef text = sources_.getBufferData(file);
    entry->second =
        text.contains(kLimit) || (!sources_.isInSystemHeader(location) &&
                                  (text.contains("co_await") || text.contains("co_return")));
  }
  return entry->second;
}

}  // namespace vt::scan
