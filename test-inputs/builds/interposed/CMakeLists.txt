# Limits on a library that the test builds beforehand, in PREBUILT, with no vtlimit.
cmake_minimum_required(VERSION 3.25)
project(interposed LANGUAGES CXX)
include(../common.cmake)
find_package(vtlimit REQUIRED)

add_executable(app main.cpp)
target_link_libraries(app "${PREBUILT}/libmiddle.a" "${PREBUILT}/libvendor.so")
vt_interpose(app limits.hpp more_limits.hpp)

foreach(name IN ITEMS refused mistyped)
  add_executable(${name} EXCLUDE_FROM_ALL empty_main.cpp)
  target_link_libraries(${name} "${PREBUILT}/libvendor.so")
  target_link_options(${name} PRIVATE LINKER:--gc-sections)
  vt_interpose(${name} ${name}.hpp)
endforeach()

# The library's wrappers do not serve the program, which also declares the limit.
add_library(library SHARED EXCLUDE_FROM_ALL library.cpp)
target_link_libraries(library "${PREBUILT}/libvendor.so")
vt_interpose(library more_limits.hpp)
add_executable(forgotten EXCLUDE_FROM_ALL forgotten.cpp)
target_link_libraries(forgotten library)
