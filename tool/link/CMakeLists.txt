# The check of a link: facts that units leave in their objects, held against what the linker read.
vtlimit_add_tool_library(link
  bitcode.cpp demands.cpp facts.cpp inlined.cpp inputs.cpp rules.cpp subjects.cpp trace.cpp)
target_link_libraries(vtlimit_link PUBLIC vtlimit_weave vtlimit_llvm)
