if(NOT VTLIMIT_BUILD_TOOL OR VTLIMIT_STATIC)
  return()
endif()

vtlimit_add_test(docs SOURCES docs_test.cpp)
add_dependencies(docs_test vtlimit_tool vtlimit_fiber)
target_compile_definitions(docs_test PRIVATE VTLIMIT_TOOL="$<TARGET_FILE:vtlimit_tool>")
