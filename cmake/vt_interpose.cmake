# vt_interpose(TARGET HEADER...) limits functions that the project does not compile. Each header
# redeclares them with annotations. TARGET is woven, and the linker sends its calls, and those of
# its static libraries, through wrappers.

cmake_policy(VERSION 3.25)

function(vt_interpose)
  if(ARGC LESS 2)
    message(FATAL_ERROR "vt_interpose needs a target and a header: vt_interpose(app limits.hpp).")
  endif()
  list(POP_FRONT ARGV name)
  _vt_find_target(vt_interpose ${name} target)
  get_property(type TARGET ${target} PROPERTY TYPE)
  get_property(imported TARGET ${target} PROPERTY IMPORTED)
  if(imported OR NOT type MATCHES "EXECUTABLE|SHARED_LIBRARY|MODULE_LIBRARY")
    message(FATAL_ERROR "vt_interpose: calls are redirected when they are linked, and this project "
      "does not link ${name}. Give it the executable or shared library that holds ${name}.")
  endif()
  vt_weave(${target})
  foreach(header IN LISTS ARGV)
    cmake_path(ABSOLUTE_PATH header NORMALIZE)
    _vt_add_wrappers(${target} "${header}")
  endforeach()
endfunction()

# The wrappers are a source of the target, so that the header is read with the target's own options.
function(_vt_add_wrappers target header)
  get_property(headers TARGET ${target} PROPERTY VTLIMIT_INTERPOSED)
  if(header IN_LIST headers)
    return()
  endif()
  get_property(is_generated SOURCE "${header}" PROPERTY GENERATED)
  if(NOT EXISTS "${header}" AND NOT is_generated)
    message(FATAL_ERROR "vt_interpose: there is no file ${header}.")
  endif()
  list(APPEND headers "${header}")
  list(LENGTH headers number)
  set_property(TARGET ${target} PROPERTY VTLIMIT_INTERPOSED "${headers}")

  # For `vtlimit check`, which sees only compile_commands.json.
  set(macro VT_INTERPOSED)
  if(number GREATER 1)
    string(APPEND macro _${number})
  endif()
  target_compile_definitions(${target} PRIVATE "${macro}=\"${header}\"")

  set(source "${CMAKE_BINARY_DIR}/vtlimit-interposed/${target}-${number}.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"@header@\"\n" @ONLY)
  target_sources(${target} PRIVATE "${source}" "${header}")
  set_source_files_properties("${source}" TARGET_DIRECTORY ${target} PROPERTIES
    COMPILE_DEFINITIONS VT_INTERPOSE
    SKIP_PRECOMPILE_HEADERS ON
    SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
