if(NOT TARGET vtlimit::config OR NOT TARGET vtlimit::prometheus)
  return()
endif()

add_executable(bench_operations main.cpp)
vtlimit_own_code(bench_operations)
target_link_libraries(bench_operations PRIVATE vtlimit::config vtlimit::prometheus)
vt_weave(bench_operations)
