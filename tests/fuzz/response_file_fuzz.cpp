// Any response file is read, and its words survive being escaped and read again.

#include <sys/mman.h>
#include <unistd.h>

#include <stdexcept>

#include "command/compile_command.hpp"
#include "require.hpp"

namespace {

vt::command::Words words_in(std::string_view text) {
  static const int file = memfd_create("response", 0);
  vt::test::require(ftruncate(file, 0) == 0);
  vt::test::require(pwrite(file, text.data(), text.size(), 0) == std::ssize(text));
  return vt::command::CompileCommand::parse({"g++", "@/proc/self/fd/" + std::to_string(file)})
      .words();
}

}  // namespace

void vt::test::fuzz(std::string_view input) {
  // It would name another file of the machine.
  if (input.find('@') != std::string_view::npos) {
    return;
  }
  const command::Words words = words_in(input);
  std::string escaped;
  for (std::size_t at = 1; at < words.size(); ++at) {
    escaped += " \"";
    for (const char letter : words[at]) {
      escaped += {'\\', letter};
    }
    escaped += '"';
  }
  require(words_in(escaped) == words);
}
