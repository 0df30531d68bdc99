#include "url_file.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

namespace refresh {
namespace {

constexpr std::size_t kLongestLine = std::size_t{64} * 1024;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) {  // On any line, since files get joined.
    text.remove_prefix(kByteOrderMark.size());
  }
  const std::size_t first = text.find_first_not_of(" \t");
  return first == text.npos ? "" : text.substr(first, text.find_last_not_of(" \t") + 1 - first);
}

}  // namespace

UrlFile::UrlFile(std::string path) : path_(std::move(path)), file_(path_) {
  if (!file_ || std::filesystem::is_directory(path_)) {
    throw std::system_error(file_ ? EISDIR : errno, std::generic_category(), path_);
  }
  if (std::filesystem::is_regular_file(path_)) {
    total_ = 0;
    while (next()) {
      ++*total_;
    }
    file_.seekg(0);
    lines_read_ = 0;
  }
}

bool UrlFile::read_line(std::string& text) {
  std::streambuf& bytes = *file_.rdbuf();
  if (bytes.sgetc() == EOF) {
    return false;
  }
  ++lines_read_;
  text.clear();
  int byte = 0;
  while ((byte = bytes.sbumpc()) != EOF && byte != '\n' && byte != '\r') {
    if (byte == '\0') {
      throw std::runtime_error(place_of(lines_read_) +
                               ": a zero byte, as in UTF-16; save the file as UTF-8");
    }
    if (text.size() == kLongestLine) {
      throw std::runtime_error(place_of(lines_read_) + ": the line is longer than 64 KiB");
    }
    text += static_cast<char>(byte);
  }
  if (byte == '\r' && bytes.sgetc() == '\n') {
    bytes.sbumpc();
  }
  return true;
}

std::optional<Line> UrlFile::next() {
  for (std::string text; read_line(text);) {
    if (const std::string_view url = trimmed(text); !url.empty()) {
      return Line{lines_read_, std::string(url)};
    }
  }
  return std::nullopt;
}

}  // namespace refresh
