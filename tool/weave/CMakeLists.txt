# From the model to text. Pure: no Clang, and no files.
vtlimit_add_tool_library(weave interposition.cpp literal.cpp prologue.cpp rewrite.cpp)
