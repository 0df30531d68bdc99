if(NOT VTLIMIT_BUILD_EXAMPLES OR NOT VTLIMIT_BUILD_TOOL OR NOT TARGET vtlimit::fiber)
  return()
endif()

vtlimit_add_test(refresh SOURCES refresh_test.cpp)
target_compile_definitions(refresh_test PRIVATE PRICE_REFRESH="$<TARGET_FILE:price-refresh>")
add_dependencies(refresh_test price-refresh)

add_subdirectory(${PROJECT_SOURCE_DIR}/bench/refresh bench EXCLUDE_FROM_ALL)
