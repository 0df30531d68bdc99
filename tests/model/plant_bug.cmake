# Copies the file FROM to TO, with the text BUG in place of CODE. If CODE is no longer there the copy
# has no bug, and the test that expects one fails.
file(READ "${FROM}" source)
string(REPLACE "${CODE}" "${BUG}" patched "${source}")
if(patched STREQUAL source)
  message(WARNING "${FROM} no longer contains \"${CODE}\": update tests/model/CMakeLists.txt")
endif()
file(WRITE "${TO}" "${patched}")
