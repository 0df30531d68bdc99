# Compiler command lines, child processes and files. Uses no LLVM: the launcher links it too.
vtlimit_add_tool_library(command
  cache.cpp compile_command.cpp files.cpp process.cpp response_files.cpp toolchain.cpp)
