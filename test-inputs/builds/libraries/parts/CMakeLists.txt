find_package(vtlimit REQUIRED)

add_custom_command(OUTPUT generated.hpp
  COMMAND ${CMAKE_COMMAND} -E copy "${CMAKE_CURRENT_SOURCE_DIR}/generated.hpp.in" generated.hpp
  DEPENDS generated.hpp.in
  VERBATIM)

add_library(archive STATIC archive.cpp generated.hpp)
target_include_directories(archive PUBLIC . "${CMAKE_CURRENT_BINARY_DIR}")

add_library(shared SHARED shared.cpp)
set_target_properties(shared PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(objects OBJECT objects.cpp)

add_library(header_only INTERFACE)
add_library(parts::header_only ALIAS header_only)

vt_weave(archive shared objects parts::header_only)
