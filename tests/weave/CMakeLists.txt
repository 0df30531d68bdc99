if(NOT VTLIMIT_BUILD_TOOL OR VTLIMIT_STATIC)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
vtlimit_add_test(weave SOURCES ${sources})
add_dependencies(weave_test vtlimit_tool vtlimit_core)
target_compile_definitions(weave_test PRIVATE
  VTLIMIT_TOOL="$<TARGET_FILE:vtlimit_tool>"
  VTLIMIT_CORE="$<TARGET_FILE:vtlimit_core>")
