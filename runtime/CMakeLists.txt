# Every component depends on core, and on no other component.
add_subdirectory(core)
vtlimit_add_subdirectories(core)
