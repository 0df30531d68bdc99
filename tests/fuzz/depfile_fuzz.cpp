// Any depfile is read, and its files survive being written and read again.

#include "launch/depfile.hpp"
#include "require.hpp"

void vt::test::fuzz(std::string_view input) {
  launch::Depfile depfile = launch::Depfile::parse(input);
  depfile.targets = "unit";
  // Make has no way to write a name that ends in a backslash.
  std::erase_if(depfile.files, [](const std::string& file) { return file.ends_with('\\'); });
  require(launch::Depfile::parse(depfile.text(true)).files == depfile.files);
}
