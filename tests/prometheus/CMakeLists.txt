if(NOT TARGET vtlimit::prometheus)
  return()
endif()

vtlimit_add_test(prometheus
  SOURCES collectable_test.cpp server_test.cpp
  LIBRARIES vtlimit::prometheus)

if(TARGET vtlimit::redis)
  target_sources(prometheus_test PRIVATE cluster_test.cpp)
  target_link_libraries(prometheus_test PRIVATE vtlimit::redis)
endif()

# The alerts and the dashboard, against a real Prometheus that scrapes examples/monitored.
if(TARGET monitored)
  find_package(nlohmann_json CONFIG REQUIRED)
  vtlimit_add_test(monitoring
    SOURCES monitoring_test.cpp
    LIBRARIES vtlimit::prometheus nlohmann_json::nlohmann_json)
  target_compile_definitions(monitoring_test PRIVATE MONITORED="$<TARGET_FILE:monitored>")
  add_dependencies(monitoring_test monitored)
endif()

vtlimit_compile_as_cxx17(prometheus header_cxx17.cpp)

if(TARGET vtlimit::config AND TARGET vtlimit::fiber)
  vtlimit_add_test(prometheus_fiber
    SOURCES fiber_test.cpp
    LIBRARIES vtlimit::config vtlimit::fiber vtlimit::prometheus)
endif()
