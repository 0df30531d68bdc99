if(NOT TARGET price-refresh)
  return()
endif()

vtlimit_add_test(refresh SOURCES refresh_test.cpp)
target_compile_definitions(refresh_test PRIVATE PRICE_REFRESH="$<TARGET_FILE:price-refresh>")
add_dependencies(refresh_test price-refresh)
