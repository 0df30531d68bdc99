if(NOT TARGET vtlimit::redis)
  return()
endif()

foreach(name IN ITEMS call_cost faults thousand)
  add_executable(bench_cluster_${name} ${name}.cpp)
  vtlimit_own_code(bench_cluster_${name})
  target_link_libraries(bench_cluster_${name} PRIVATE redis_harness)
endforeach()
