# However a program is linked, either its blocking calls park or its scheduler refuses to start.
if(NOT TARGET vtlimit::fiber)
  return()
endif()

include(variants.cmake)

# The same again over static archives, which takes a build of its own.
if(NOT VTLIMIT_STATIC)
  add_test(NAME linking.static_archives
    COMMAND ${CMAKE_CTEST_COMMAND}
      --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/static ${CMAKE_CURRENT_BINARY_DIR}/static
      --build-generator ${CMAKE_GENERATOR} --build-noclean
      --build-options -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                      -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER}
      --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
  set_tests_properties(linking.static_archives PROPERTIES PROCESSORS 2 TIMEOUT 900)
endif()
