#pragma once

#include <fstream>
#include <optional>
#include <string>

namespace refresh {

struct Line {
  long number = 0;
  std::string url;
};

// A file of URLs, read a line at a time. Blank lines, spaces at either end, any kind of line ending
// and a UTF-8 byte-order mark are passed over.
class UrlFile {
 public:
  // This and next() throw if the file cannot be read, or is not such a file.
  explicit UrlFile(std::string path);

  std::optional<Line> next();

  // How many URLs there are. Unknown for a pipe, which can be read only once.
  std::optional<long> total() const { return total_; }

  long lines_read() const { return lines_read_; }

  // "urls.txt:12"
  std::string place_of(long line) const { return path_ + ":" + std::to_string(line); }

 private:
  bool read_line(std::string& text);

  std::string path_;
  std::ifstream file_;
  long lines_read_ = 0;
  std::optional<long> total_;
};

}  // namespace refresh
