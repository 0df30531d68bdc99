# vt_weave(TARGET...) enforces the vt:: annotations in each target's C++ sources, and links it with
# vtlimit::core.

function(vt_weave)
  if(NOT TARGET vtlimit::tool)
    message(FATAL_ERROR "vt_weave needs the vtlimit tool, and this vtlimit was built without it. "
      "Build it with VTLIMIT_BUILD_TOOL=ON.")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "vt_weave needs a Ninja or Makefile generator: ${CMAKE_GENERATOR} would "
      "compile without the limits.")
  endif()
  if(ARGC EQUAL 0)
    message(FATAL_ERROR "vt_weave needs the name of a target.")
  endif()

  foreach(target IN LISTS ARGV)
    if(NOT TARGET ${target})
      message(FATAL_ERROR "vt_weave: there is no target named ${target}.")
    endif()
    get_property(aliased TARGET ${target} PROPERTY ALIASED_TARGET)
    if(aliased)
      set(target ${aliased})
    endif()
    get_property(type TARGET ${target} PROPERTY TYPE)
    get_property(imported TARGET ${target} PROPERTY IMPORTED)
    if(imported OR type MATCHES "INTERFACE_LIBRARY|UTILITY")
      message(FATAL_ERROR "vt_weave: this project does not compile ${target}. Call vt_weave on "
        "the targets that use it.")
    endif()
    get_property(woven GLOBAL PROPERTY _VT_WOVEN_TARGETS)
    if(target IN_LIST woven)
      continue()
    endif()

    # target_link_libraries would tie the user to one of its two signatures.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES vtlimit::core)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES vtlimit::core)
    add_dependencies(${target} vtlimit::tool)

    if(NOT woven)
      cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL _vt_set_launchers)
    endif()
    set_property(GLOBAL APPEND PROPERTY _VT_WOVEN_TARGETS ${target})
  endforeach()
endfunction()

# Runs when configuring ends, so that a launcher which the user sets later cannot replace ours.
function(_vt_set_launchers)
  get_property(woven GLOBAL PROPERTY _VT_WOVEN_TARGETS)
  foreach(target IN LISTS woven)
    get_property(launcher TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER)
    set_property(TARGET ${target} PROPERTY CXX_COMPILER_LAUNCHER
      "$<TARGET_FILE:vtlimit::tool>" weave -- ${launcher})
  endforeach()
endfunction()
