# Benchmarks are configured with the tests, whose servers some of them share, and built only when
# asked for by name.
include_directories(${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
vtlimit_add_subdirectories()
