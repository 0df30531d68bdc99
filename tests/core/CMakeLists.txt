vtlimit_add_test(core
  SOURCES reentrancy_test.cpp resource_test.cpp semaphore_test.cpp
  LIBRARIES vtlimit::core)

# Inlining and stack realignment change the frames that re-entrancy looks for.
set_source_files_properties(reentrancy_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
