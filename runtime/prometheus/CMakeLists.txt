set(_vtlimit_missing "")
include(dependencies.cmake)
if(_vtlimit_missing)
  vtlimit_skip_component(prometheus "${_vtlimit_missing}")
  return()
endif()

vtlimit_add_component(prometheus collectable.cpp label_value.cpp server.cpp timings.cpp)
target_link_libraries(vtlimit_prometheus
  PUBLIC vtlimit::core prometheus-cpp::core prometheus-cpp::pull)
