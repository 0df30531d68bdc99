# Findings and resources, in each output format.
vtlimit_add_tool_library(report findings.cpp progress.cpp resources.cpp sarif.cpp)
target_link_libraries(vtlimit_report PUBLIC vtlimit_check)
target_compile_definitions(vtlimit_report PRIVATE VTLIMIT_VERSION="${PROJECT_VERSION}")
# GCC takes the raw storage inside llvm::json::Value for uninitialised.
target_compile_options(vtlimit_report PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
