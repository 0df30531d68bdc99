if(NOT TARGET vtlimit::config OR NOT TARGET vtlimit::prometheus)
  return()
endif()

add_executable(bench_operations main.cpp)
vtlimit_own_code(bench_operations)
target_link_libraries(bench_operations PRIVATE vtlimit::prometheus)
vt_weave(bench_operations)

find_package(CURL REQUIRED)
add_executable(bench_operations_scale scale.cpp)
vtlimit_own_code(bench_operations_scale)
target_link_libraries(bench_operations_scale PRIVATE
  vtlimit::config vtlimit::prometheus vtlimit_test_support CURL::libcurl)
