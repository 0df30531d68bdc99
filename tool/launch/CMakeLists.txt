# `vtlimit weave`. It runs before every compilation, so it uses no LLVM.
vtlimit_add_tool_library(launch depfile.cpp launch.cpp plan.cpp prefilter.cpp)
target_link_libraries(vtlimit_launch PUBLIC vtlimit_command)
