// Findings as SARIF 2.1.0.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>

#include "report/report.hpp"

namespace vt::report {
namespace {

using check::Finding;
using check::Note;
using llvm::json::Array;
using llvm::json::Object;

constexpr llvm::StringLiteral kRoot = "SRCROOT";

std::string percent_encoded(llvm::StringRef path) {
  std::string encoded;
  for (const char letter : path) {
    if (llvm::isAlnum(letter) || llvm::StringRef("/-._~").contains(letter)) {
      encoded += letter;
    } else {
      encoded += '%' + llvm::toHex(llvm::StringRef(&letter, 1));
    }
  }
  return encoded;
}

// In a SARIF message [text](target) is a link, which a name in the code must not become.
Object message(llvm::StringRef text) {
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    escaped += text[at];
    if (text.substr(at).starts_with("](")) {
      escaped += ' ';
    }
  }
  return Object{{"text", json_text(escaped)}};
}

class Writer {
 public:
  explicit Writer(const Report& report) : report_(report) {}

  Object result(const Finding& finding) {
    const std::string file = check::shown_from(report_.folder, finding.place.file);
    const std::string identity = llvm::join_items('\n', std::string(finding.rule->name), file,
                                                  finding.function, finding.subject);
    Object result{
        {"ruleId", std::string(finding.rule->name)},
        {"ruleIndex", std::ranges::find(check::kRules, finding.rule) - check::kRules.begin()},
        {"level", name_of(finding.level)},
        {"message", message(finding.message)},
        {"locations", Array{location(finding.place)}},
        {"partialFingerprints",
         Object{{"vtlimit/v1", llvm::utohexstr(llvm::xxh3_64bits(identity)) + ':' +
                                   std::to_string(++occurrences_[identity])}}}};
    Array related;
    for (const Note& note : finding.notes) {
      Object place = location(note);
      place["id"] = related.size();
      related.push_back(std::move(place));
    }
    result["relatedLocations"] = std::move(related);
    Array steps;
    for (const Note& note : finding.chain) {
      steps.push_back(Object{{"location", location(note)}});
    }
    if (!steps.empty()) {
      result["codeFlows"] =
          Array{Object{{"threadFlows", Array{Object{{"locations", std::move(steps)}}}}}};
    }
    return result;
  }

 private:
  Object location(const Note& note) {
    Object place = location(note.place);
    place["message"] = message(note.text);
    return place;
  }

  Object location(const model::Place& place) {
    const std::string file = check::shown_from(report_.folder, place.file);
    Object artifact = file.starts_with('/')
                          ? Object{{"uri", "file://" + percent_encoded(file)}}
                          : Object{{"uri", percent_encoded(file)}, {"uriBaseId", kRoot}};
    // The compiler counts bytes, and SARIF characters.
    const llvm::StringRef before = llvm::StringRef(lines_.at(place)).take_front(place.column - 1);
    const auto continuations =
        llvm::count_if(before, [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; });
    Object region{{"startLine", std::max(place.line, 1U)},
                  {"startColumn", std::max<std::int64_t>(place.column - continuations, 1)}};
    return Object{{"physicalLocation", Object{{"artifactLocation", std::move(artifact)},
                                              {"region", std::move(region)}}}};
  }

  const Report& report_;
  check::SourceLines lines_;
  std::map<std::string, int> occurrences_;
};

}  // namespace

void write_sarif(const Report& report, llvm::raw_ostream& out) {
  Array rules;
  for (const check::Rule* rule : check::kRules) {
    rules.push_back(Object{{"id", std::string(rule->name)},
                           {"shortDescription", message(rule->summary)},
                           {"defaultConfiguration", Object{{"level", name_of(rule->level)}}}});
  }
  Writer writer(report);
  Array results;
  for (const Finding& finding : report.findings) {
    results.push_back(writer.result(finding));
  }
  Object driver{{"name", "vtlimit"}, {"version", VTLIMIT_VERSION}, {"rules", std::move(rules)}};
  Object root{{"uri", "file://" + percent_encoded((report.folder / "").string())}};
  Object run{{"tool", Object{{"driver", std::move(driver)}}},
             {"originalUriBaseIds", Object{{kRoot, std::move(root)}}},
             {"columnKind", "unicodeCodePoints"},
             {"results", std::move(results)}};
  const llvm::json::Value log = Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                       {"version", "2.1.0"},
                                       {"runs", Array{std::move(run)}}};
  out << llvm::formatv("{0:2}\n", log);
}

}  // namespace vt::report
