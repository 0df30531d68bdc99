#include "check/baseline.hpp"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace vt::check {
namespace {

namespace json = llvm::json;

constexpr int kVersion = 1;
// The JSON parser recurses for each level, with no bound of its own.
constexpr int kMaxDepth = 16;

constexpr std::pair<const char*, std::string BaselineEntry::*> kFields[] = {
    {"rule", &BaselineEntry::rule},
    {"file", &BaselineEntry::file},
    {"function", &BaselineEntry::function},
    {"subject", &BaselineEntry::subject},
    {"code", &BaselineEntry::code}};

[[noreturn]] void fail(const std::filesystem::path& path, unsigned line, const std::string& cause) {
  throw std::runtime_error(path.string() + ':' + std::to_string(line) + ": " + cause);
}

// The line on which each object in the list of findings starts.
std::vector<unsigned> lines_of_entries(std::string_view text, const std::filesystem::path& path) {
  std::vector<unsigned> lines;
  unsigned line = 1;
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\n') {
      ++line;
    } else if (letter == '"') {
      in_string = !in_string;
    } else if (in_string) {
      at += letter == '\\' ? 1 : 0;
    } else if (letter == '}' || letter == ']') {
      --depth;
    } else if (letter == '{' || letter == '[') {
      if (++depth > kMaxDepth) {
        fail(path, line, "this is nested more deeply than a baseline can be");
      }
      if (depth == 3) {
        lines.push_back(line);
      }
    }
  }
  return lines;
}

BaselineEntry entry_for(const Finding& finding, const std::filesystem::path& path,
                        SourceLines& lines) {
  BaselineEntry entry{
      std::string(finding.rule->name),
      std::filesystem::path(finding.place.file).lexically_proximate(path.parent_path()),
      finding.function, finding.subject, llvm::StringRef(lines.at(finding.place)).trim().str()};
  for (const auto& [name, field] : kFields) {
    if (!json::isUTF8(entry.*field)) {
      entry.*field = json::fixUTF8(entry.*field);
    }
  }
  return entry;
}

auto key_of(const BaselineEntry& entry, bool with_code) {
  return std::tuple(entry.file, entry.function, entry.rule, entry.subject,
                    with_code ? entry.code : "");
}

}  // namespace

Baseline parse_baseline(std::string_view text, const std::filesystem::path& path) {
  llvm::StringRef content(text);
  content.consume_front("\xEF\xBB\xBF");
  const std::vector<unsigned> lines = lines_of_entries(content, path);
  llvm::Expected<json::Value> document = json::parse(content);
  if (!document) {
    throw std::runtime_error(path.string() + " is not JSON: " + toString(document.takeError()));
  }
  const json::Object* root = document->getAsObject();
  if (root == nullptr || root->getInteger("version") != kVersion) {
    fail(path, 1, "\"version\" must be 1, the only format of baseline that this release reads");
  }
  const json::Array* findings = root->getArray("findings");
  if (findings == nullptr) {
    fail(path, 1, "\"findings\" must be an array");
  }
  Baseline baseline{path, {}};
  for (const json::Value& value : *findings) {
    const std::size_t index = baseline.entries.size();
    BaselineEntry& entry = baseline.entries.emplace_back();
    entry.line_in_baseline = index < lines.size() ? lines[index] : 1;
    for (const auto& [name, field] : kFields) {
      const json::Object* object = value.getAsObject();
      const auto written = object != nullptr ? object->getString(name) : std::nullopt;
      if (!written) {
        fail(path, entry.line_in_baseline, "the entry needs a string named " + literal(name));
      }
      entry.*field = *written;
    }
  }
  return baseline;
}

// One entry a line, in an order that edits do not disturb, so that diffs and merges stay small.
std::string format_baseline(const Findings& findings, const std::filesystem::path& path) {
  SourceLines lines;
  std::vector<BaselineEntry> entries;
  for (const Finding& finding : findings) {
    entries.push_back(entry_for(finding, path, lines));
  }
  std::ranges::sort(entries, {}, [](const BaselineEntry& entry) { return key_of(entry, true); });
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "{\n  \"version\": " << kVersion << ",\n  \"findings\": [";
  for (const BaselineEntry& entry : entries) {
    out << (&entry == entries.data() ? "\n    " : ",\n    ");
    json::OStream line(out);
    line.object([&] {
      for (const auto& [name, field] : kFields) {
        line.attribute(name, entry.*field);
      }
    });
  }
  out << "\n  ]\n}\n";
  return text;
}

std::vector<BaselineEntry> apply_baseline(const Baseline& baseline, Findings& findings) {
  SourceLines lines;
  std::vector<BaselineEntry> unused = baseline.entries;
  // Entries first take the findings whose code is unchanged, so a new one is the one reported.
  for (const bool with_code : {true, false}) {
    std::multimap<decltype(key_of({}, true)), BaselineEntry> offered;
    for (const BaselineEntry& entry : unused) {
      offered.emplace(key_of(entry, with_code), entry);
    }
    Findings left;
    for (Finding& finding : findings) {
      const auto match = offered.find(key_of(entry_for(finding, baseline.path, lines), with_code));
      if (match != offered.end()) {
        offered.erase(match);
      } else {
        left.push_back(std::move(finding));
      }
    }
    findings = std::move(left);
    unused.clear();
    for (const auto& [key, entry] : offered) {
      unused.push_back(entry);
    }
  }
  return unused;
}

Finding stale_entry(const Baseline& baseline, const BaselineEntry& entry) {
  return {&kStaleWaiver,
          {baseline.path, entry.line_in_baseline, 1},
          llvm::formatv("the baseline's entry for {0} in {1} matches no finding; remove it",
                        literal(entry.rule), literal(entry.file)),
          entry.function,
          entry.rule + ' ' + entry.file + ' ' + entry.function + ' ' + entry.subject};
}

}  // namespace vt::check
