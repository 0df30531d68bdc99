# The check of a link: facts that units leave in their objects, held against what the linker read.
vtlimit_add_tool_library(link bitcode.cpp facts.cpp inputs.cpp rules.cpp trace.cpp)
target_link_libraries(vtlimit_link PUBLIC vtlimit_weave vtlimit_llvm)
