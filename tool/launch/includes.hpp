// Finds every file that a unit may read, at a small part of the cost of preprocessing it.
//
// It follows each #include in every branch of every conditional, to every folder that holds the
// name. So it finds more than the compiler reads, and never less, unless it says that it is unsure.
#pragma once

#include <sys/types.h>

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "command/compile_command.hpp"

namespace vt::launch {

struct IncludeName {
  std::string_view name;
  bool is_quoted = false;
};

struct IncludeNames {
  std::vector<IncludeName> names;  // Those of __has_include too.
  bool is_sure = true;             // False if a macro gives a name, or a directive is oddly spelt.
};

IncludeNames include_names(std::string_view text);

// What a file is, by whatever path it is reached. Absent if there is no such file.
using FileIdentity = std::pair<dev_t, ino_t>;
std::optional<FileIdentity> identity_of(const std::string& path);

struct ReachedFile {
  std::string path;
  std::size_t hash = 0;               // Of its text.
  bool is_system = false;             // In a folder that the compiler searches by default.
  bool is_suspect = false;            // It may hold an annotation.
  std::vector<std::size_t> includes;  // Positions in Reach::files.
};

struct Reach {
  std::deque<ReachedFile> files;  // The source is first.
  bool is_sure = true;

  // Changes with the path or the text of any file that files[from] may read.
  std::string digest(std::size_t from) const;
};

// The compiler's list of files may be given, as `also`, to make up for being unsure.
Reach follow_includes(const command::CompileCommand& command, const std::string& source,
                      const std::vector<std::string>& also = {});

}  // namespace vt::launch
