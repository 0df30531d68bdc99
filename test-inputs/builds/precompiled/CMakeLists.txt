# A program for each thing that a precompiled header may hold.
cmake_minimum_required(VERSION 3.25)
project(precompiled LANGUAGES CXX)
include(../common.cmake)
find_package(vtlimit REQUIRED)

foreach(header IN ITEMS plain declared defined)
  add_executable(${header} main.cpp declared.cpp)
  target_precompile_headers(${header} PRIVATE ${header}.hpp)
  vt_weave(${header})
endforeach()
target_sources(declared PRIVATE caller.cpp)
