# A user's project that takes the runtime as static archives, unoptimised.
cmake_minimum_required(VERSION 3.25)
project(static_linking LANGUAGES CXX)

set(VTLIMIT_STATIC ON)
set(VTLIMIT_BUILD_TOOL OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_subdirectory(../../.. vtlimit EXCLUDE_FROM_ALL)

enable_testing()
include(../variants.cmake)
add_subdirectory(../../sanitizers sanitizers)
