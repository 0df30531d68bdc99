file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(vtlimit_test_support STATIC ${sources})
vtlimit_own_code(vtlimit_test_support)
target_compile_options(vtlimit_test_support PRIVATE -O0)
target_include_directories(vtlimit_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(vtlimit_test_support PUBLIC
  VTLIMIT_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  VTLIMIT_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(vtlimit_test_support PUBLIC Threads::Threads)

# Otherwise one woven test would make every test wait for the tool.
set_property(TARGET vtlimit_test_support PROPERTY VTLIMIT_OWN TRUE)
