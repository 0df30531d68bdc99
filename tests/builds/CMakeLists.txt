if(NOT VTLIMIT_BUILD_TOOL OR VTLIMIT_STATIC)
  return()
endif()

# The projects call this library, so that they need no heavy header.
add_library(builds_probe SHARED probe/probe.cpp)
vtlimit_own_code(builds_probe)
target_include_directories(builds_probe PRIVATE ${PROJECT_SOURCE_DIR}/test-inputs/builds)
target_link_libraries(builds_probe PRIVATE vtlimit::core)

# Every test uses one installation, which has been moved from where it was installed.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/moved-prefix)
add_test(NAME builds.install
  COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DPREFIX=${prefix}
    -P ${CMAKE_CURRENT_SOURCE_DIR}/install.cmake)
set_tests_properties(builds.install PROPERTIES FIXTURES_SETUP installed)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
vtlimit_add_test(builds SOURCES ${sources} LIBRARIES vtlimit_launch
  PROPERTIES FIXTURES_REQUIRED installed)
target_compile_definitions(builds_test PRIVATE
  VTLIMIT_PREFIX="${prefix}"
  VTLIMIT_LIBDIR="${CMAKE_INSTALL_LIBDIR}"
  VTLIMIT_PROBE="$<TARGET_FILE:builds_probe>")
get_property(components GLOBAL PROPERTY VTLIMIT_COMPONENTS)
list(TRANSFORM components PREPEND vtlimit_)
add_dependencies(builds_test builds_probe vtlimit_tool ${components})
