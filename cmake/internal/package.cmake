# The installed CMake package.

include(CMakePackageConfigHelpers)

get_property(VTLIMIT_SKIPPED GLOBAL PROPERTY VTLIMIT_SKIPPED)
configure_file(${CMAKE_CURRENT_LIST_DIR}/vtlimit-config.cmake.in vtlimit-config.cmake @ONLY)
write_basic_package_version_file(vtlimit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES
    ${PROJECT_BINARY_DIR}/vtlimit-config.cmake
    ${PROJECT_BINARY_DIR}/vtlimit-config-version.cmake
  DESTINATION ${VTLIMIT_INSTALL_CMAKEDIR})
install(DIRECTORY cmake/ DESTINATION ${VTLIMIT_INSTALL_CMAKEDIR} PATTERN internal EXCLUDE)
install(FILES LICENSE TYPE DOC)
