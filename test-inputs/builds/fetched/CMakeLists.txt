# Fetches vtlimit from URL and builds SERVICE, with settings that vtlimit's own code could not bear.
cmake_minimum_required(VERSION 3.25)
project(fetched LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY_DEBUG "${CMAKE_BINARY_DIR}/programs")
add_compile_options(-std=c++17 -fno-exceptions -fno-rtti -Werror -Wpadded -Wold-style-cast)

include(FetchContent)
FetchContent_Declare(vtlimit GIT_REPOSITORY "${URL}" GIT_TAG "${TAG}")
FetchContent_MakeAvailable(vtlimit)

set_property(DIRECTORY PROPERTY COMPILE_OPTIONS "")
add_subdirectory("${SERVICE}" service)
set_target_properties(service PROPERTIES INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
install(TARGETS service)

# A woven library can be exported, although vtlimit's own package is not installed.
add_library(interface INTERFACE)
vt_weave(interface)
install(TARGETS interface EXPORT fetched)
install(EXPORT fetched DESTINATION share/fetched)
