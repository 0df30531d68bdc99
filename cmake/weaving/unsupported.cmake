# Stops configuring if a target would be built in a way that loses its limits.

function(_vt_refuse_unsupported target)
  set(start "vtlimit cannot weave ${target}")
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "${start}: the generator ${CMAKE_GENERATOR} runs no compiler launcher, so "
      "it would compile without the limits. Use Ninja or Unix Makefiles.")
  endif()

  get_property(directory TARGET ${target} PROPERTY BINARY_DIR)
  get_directory_property(compiler DIRECTORY "${directory}" DEFINITION CMAKE_CXX_COMPILER_ID)
  get_directory_property(version DIRECTORY "${directory}" DEFINITION CMAKE_CXX_COMPILER_VERSION)
  if(compiler AND NOT compiler MATCHES "Clang|LLVM"
     AND NOT (compiler STREQUAL "GNU" AND version VERSION_GREATER_EQUAL 12))
    message(FATAL_ERROR "${start}: it needs GCC 12 or later, or Clang, and the compiler is "
      "${compiler} ${version}.")
  endif()

  get_property(modules TARGET ${target} PROPERTY CXX_MODULE_SETS)
  get_property(scans TARGET ${target} PROPERTY CXX_SCAN_FOR_MODULES)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  if(modules OR scans OR sources MATCHES "\\.(cppm|ixx)(;|$)")
    message(FATAL_ERROR "${start}: it uses C++20 modules, whose annotations the tool cannot see. "
      "Move the modules to a library that links no woven target.")
  endif()
  if(sources MATCHES "([^;]+\\.(cu|hip|mm))(;|$)")
    message(FATAL_ERROR "${start}: annotations would be lost in ${CMAKE_MATCH_1}, which is neither "
      "C nor C++. Move it to a library that links no woven target.")
  endif()

  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(runtime TARGET vtlimit::core PROPERTY TYPE)
  if(runtime STREQUAL "STATIC_LIBRARY" AND type MATCHES "SHARED_LIBRARY|MODULE_LIBRARY")
    message(FATAL_ERROR "${start}: vtlimit was built with VTLIMIT_STATIC, so each shared library "
      "would get a registry of its own, and a limit would not hold across them. Make ${target} a "
      "static library, or build vtlimit without VTLIMIT_STATIC.")
  endif()
endfunction()
