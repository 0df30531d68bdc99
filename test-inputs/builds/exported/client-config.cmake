include(CMakeFindDependencyMacro)
find_dependency(vtlimit)
include("${CMAKE_CURRENT_LIST_DIR}/client-targets.cmake")
