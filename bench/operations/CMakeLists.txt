# Built on request: ninja -C build/default bench_operations
add_executable(bench_operations main.cpp)
vtlimit_own_code(bench_operations)
target_link_libraries(bench_operations PRIVATE vtlimit::config vtlimit::prometheus)
vt_weave(bench_operations)
