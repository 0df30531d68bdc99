# The installed CMake package, the pkg-config files and the Debian package.

include(CMakePackageConfigHelpers)

get_property(VTLIMIT_COMPONENTS GLOBAL PROPERTY VTLIMIT_COMPONENTS)
get_property(VTLIMIT_SKIPPED GLOBAL PROPERTY VTLIMIT_SKIPPED)
configure_file(${CMAKE_CURRENT_LIST_DIR}/vtlimit-config.cmake.in vtlimit-config.cmake @ONLY)
write_basic_package_version_file(vtlimit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/vtlimit-config.cmake
    ${PROJECT_BINARY_DIR}/vtlimit-config-version.cmake
  DESTINATION ${VTLIMIT_INSTALL_CMAKEDIR} ${VTLIMIT_FOR_DEVELOPERS})
install(DIRECTORY cmake/ DESTINATION ${VTLIMIT_INSTALL_CMAKEDIR} ${VTLIMIT_FOR_DEVELOPERS}
  PATTERN internal EXCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/vtlimit ${VTLIMIT_FOR_DEVELOPERS})

# Installs vtlimit.pc for core, or vtlimit-COMPONENT.pc.
function(vtlimit_install_pkg_config component)
  set(package vtlimit)
  set(requires "")
  if(NOT component STREQUAL "core")
    set(package vtlimit-${component})
    set(requires vtlimit)
  endif()
  get_property(options TARGET vtlimit_${component} PROPERTY INTERFACE_COMPILE_OPTIONS)
  string(REGEX MATCHALL "-f[a-z-]+" options "${options}")
  if(component STREQUAL "core")
    list(APPEND options -includevt/unwoven.hpp)
  endif()
  list(JOIN options " " options)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX
    BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig OUTPUT_VARIABLE to_prefix)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/vtlimit.pc.in ${package}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${package}.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig ${VTLIMIT_FOR_DEVELOPERS})
endfunction()

foreach(component IN LISTS VTLIMIT_COMPONENTS)
  # The other archives need libraries that only the CMake package knows how to find.
  if(NOT VTLIMIT_STATIC OR component STREQUAL "core")
    vtlimit_install_pkg_config(${component})
  endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The vtlimit project")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++ (>= 4:12) | clang, cmake (>= 3.25), ca-certificates")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS prometheus-cpp-dev)
  if(VTLIMIT_BUILD_TOOL)
    # Clang's own headers, such as <stddef.h>, which the tool reads and dpkg-shlibdeps cannot see.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${VTLIMIT_LLVM_VERSION}-dev)
  endif()
  include(CPack)
endif()
