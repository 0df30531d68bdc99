#pragma once

#include <optional>

#include "model/weaving.hpp"
#include "scan/unit.hpp"

namespace vt::scan {

struct PlacedWrapper {
  clang::FileID file;
  clang::SourceLocation first_token;  // Of the body.
  model::Wrapper wrapper;
};

// Describes the wrapper of a limited definition, or reports why it cannot have one.
std::optional<PlacedWrapper> describe_wrapper(const Unit& unit,
                                              const clang::FunctionDecl& definition);

}  // namespace vt::scan
