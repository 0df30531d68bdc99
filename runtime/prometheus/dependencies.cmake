# Finds what vtlimit::prometheus links, or sets _vtlimit_missing to the Debian package that it lacks.
if(NOT TARGET prometheus-cpp::pull)
  find_package(prometheus-cpp CONFIG QUIET)
endif()
if(NOT TARGET prometheus-cpp::pull)
  set(_vtlimit_missing prometheus-cpp-dev)
endif()
