# Every kind of library. Only those that declare limits call vt_weave.
cmake_minimum_required(VERSION 3.16)
project(libraries LANGUAGES CXX)
include(../common.cmake)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_subdirectory(parts)

add_library(middle STATIC middle.cpp)
target_link_libraries(middle PRIVATE $<BUILD_INTERFACE:parts::header_only>)

add_executable(app main.cpp caller.cpp $<TARGET_OBJECTS:objects>)
target_link_libraries(app archive shared middle)
