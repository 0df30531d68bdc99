# Added by tests/adaptive, whose model it shares. Built only on request.
foreach(name IN ITEMS simulated loopback)
  add_executable(bench_adaptive_${name} ${name}.cpp)
  vtlimit_own_code(bench_adaptive_${name})
  target_link_libraries(bench_adaptive_${name} PRIVATE adaptive_simulation)
endforeach()
