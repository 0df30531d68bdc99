#include "check/project.hpp"

#include <gtest/gtest.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>
#include <sstream>

namespace vt::test {
namespace {

namespace fs = std::filesystem;
namespace json = llvm::json;

struct Expected {
  std::string where;  // file:line: rule
  std::string text;
};

std::vector<Expected> expectations_under(const fs::path& folder) {
  std::vector<Expected> all;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(folder)) {
    std::istringstream text(file.is_regular_file() ? read_file(file) : "");
    int number = 0;
    for (std::string line; std::getline(text, line);) {
      ++number;
      const auto [rule, rest] = llvm::StringRef(line).split("// expect: ").second.split(' ');
      if (!rule.empty()) {
        const std::string name = file.path().lexically_relative(folder);
        all.push_back(
            {llvm::formatv("{0}:{1}: {2}", name, number, rule.trim()), rest.trim().str()});
      }
    }
  }
  return all;
}

// Everything that a finding says, in one string.
std::string wording_of(const json::Object& finding) {
  std::string wording = finding.getString("message")->str();
  for (const char* list : {"chain", "notes"}) {
    for (const json::Value& note : *finding.getArray(list)) {
      wording += llvm::formatv("\n  {0}: {1}", *note.getAsObject()->getString("file"),
                               *note.getAsObject()->getString("message"));
    }
  }
  return wording;
}

}  // namespace

json::Value parse_json(const std::string& text) {
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value) {
    ADD_FAILURE() << llvm::toString(value.takeError()) << " in:\n" << text;
    return nullptr;
  }
  return *value;
}

void Project::write_database(const Words& compiler) const {
  json::Array entries;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(path())) {
    if (file.path().extension() != ".cpp" && file.path().extension() != ".c") {
      continue;
    }
    const std::string text = read_file(file);
    const std::string name = file.path().lexically_relative(path());
    Words words = file.path().extension() == ".c" ? Words{"gcc"} : compiler;
    for (const char* folder :
         {"/test-inputs/check/include", "/runtime/core/include", "/runtime/fiber/include"}) {
      words.push_back(std::string("-I" VTLIMIT_SOURCE_DIR) + folder);
    }
    if (!text.starts_with("// unwoven")) {
      words.emplace_back("-DVT_WOVEN=1");
    }
    if (text.starts_with("// interposed")) {
      words.push_back("-DVT_INTERPOSED=\"" + (path() / "limits.hpp").string() + '"');
    }
    if (llvm::StringRef flags = text; flags.consume_front("// flags: ")) {
      words.emplace_back(flags.split('\n').first);
    }
    std::string object = name + ".o";
    if (llvm::StringRef target = text; target.consume_front("// target: ")) {
      object = llvm::formatv("CMakeFiles/{0}.dir/{1}", target.split('\n').first, object);
    }
    words.insert(words.end(), {"-c", name, "-o", object});
    entries.push_back(
        json::Object{{"directory", path().string()}, {"file", name}, {"arguments", words}});
  }
  write("compile_commands.json", llvm::formatv("{0:2}", json::Value(std::move(entries))).str());
}

Finished Project::vtlimit(const std::string& command, const Words& options) const {
  if (!fs::exists(path() / "compile_commands.json")) {
    write_database();
  }
  Words words = {VTLIMIT_TOOL, command, "-p", "."};
  words.insert(words.end(), options.begin(), options.end());
  return run(words, path());
}

void Project::expect_commented_findings() const {
  std::vector<Expected> expected = expectations_under(path());
  const Finished result = check({"--format", "json"});
  ASSERT_LE(result.status, 1) << result.err;
  const json::Value report = parse_json(result.out);
  ASSERT_NE(report.getAsObject(), nullptr);
  bool has_error = false;
  for (const json::Value& value : *report.getAsObject()->getArray("findings")) {
    const json::Object& finding = *value.getAsObject();
    has_error = has_error || finding.getString("level") == "error";
    const std::string where =
        llvm::formatv("{0}:{1}: {2}", *finding.getString("file"), *finding.getInteger("line"),
                      *finding.getString("rule"));
    const std::string wording = wording_of(finding);
    const auto match = std::ranges::find_if(expected, [&](const Expected& one) {
      return one.where == where && wording.find(one.text) != std::string::npos;
    });
    if (match == expected.end()) {
      ADD_FAILURE() << "surplus " << where << ": " << wording;
    } else {
      expected.erase(match);
    }
  }
  for (const Expected& missing : expected) {
    ADD_FAILURE() << "missing " << missing.where << ' ' << missing.text;
  }
  EXPECT_EQ(result.status, has_error ? 1 : 0);
}

}  // namespace vt::test
