# Finds what vtlimit::opentelemetry needs, or sets _vtlimit_missing to the package that it lacks.
if(NOT TARGET opentelemetry-cpp::api)
  find_package(opentelemetry-cpp CONFIG QUIET COMPONENTS api)
endif()
if(NOT TARGET opentelemetry-cpp::api)
  set(_vtlimit_missing "opentelemetry-cpp-dev (on conda-forge, libopentelemetry-cpp)")
endif()
