# Each program would run without a limit that it declares, and so must not build.
cmake_minimum_required(VERSION 3.25)
project(lost_limits LANGUAGES C CXX)
include(../common.cmake)
find_package(vtlimit REQUIRED)
add_compile_options(-Wno-attributes)
set(CMAKE_C_STANDARD 23)

function(add_program name)
  cmake_parse_arguments(arg "" "" "SOURCES;LIBRARIES;PREBUILT" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} ${arg_LIBRARIES})
  # By its path, as a library that another build made.
  foreach(library IN LISTS arg_PREBUILT)
    target_link_libraries(${name} "${CMAKE_BINARY_DIR}/${library}")
    string(REGEX REPLACE "^lib|\\..*" "" target ${library})
    add_dependencies(${name} ${target})
  endforeach()
  vt_weave(${name})
endfunction()

add_library(forgotten STATIC query.cpp)
add_program(forgotten_library SOURCES main.cpp LIBRARIES forgotten)

add_executable(never_woven main.cpp query.cpp)
target_link_libraries(never_woven vtlimit::core)

add_library(archive STATIC unseen.cpp)
add_program(unwoven_archive SOURCES main.cpp PREBUILT libarchive.a)

add_library(shared SHARED query.cpp)
add_program(unwoven_shared SOURCES main.cpp PREBUILT libshared.so)

add_library(copy STATIC uses_inline.cpp)
add_program(unwoven_inline SOURCES inline_main.cpp PREBUILT libcopy.a)

add_program(unseen_declaration SOURCES main.cpp unseen.cpp)
add_program(pasted_name SOURCES main.cpp pasted.cpp)
add_program(in_c SOURCES limited.c)

add_library(other_archive STATIC other_value.cpp)
add_library(other_shared SHARED other_value.cpp)
vt_weave(other_archive other_shared)
add_program(two_values_archive SOURCES other_main.cpp query.cpp LIBRARIES other_archive)
add_program(two_values_shared SOURCES other_main.cpp query.cpp LIBRARIES other_shared)

add_library(outer_shared SHARED outer.cpp)
target_link_libraries(outer_shared PRIVATE other_shared)
add_program(two_values_indirect SOURCES outer_main.cpp query.cpp LIBRARIES outer_shared)

# This must build: what is unwoven or in conflict is in an archive member that is not linked.
add_program(sound SOURCES main.cpp query.cpp plain.c LIBRARIES other_archive PREBUILT libarchive.a)
