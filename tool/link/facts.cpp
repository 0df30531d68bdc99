#include "link/facts.hpp"

#include <sstream>

#include "weave/literal.hpp"

namespace vt::link {
namespace {

constexpr const char* kVersion = "vt1";
constexpr char kSeparator = '\37';

// The assembler reads the same escapes as C++, except "\?".
std::string assembler_string(const std::string& text) {
  std::string literal;
  std::istringstream parts(text + '?');
  for (std::string part; std::getline(parts, part, '?');) {
    const std::string quoted = weave::string_literal(part);
    literal += (literal.empty() ? "\"" : "?") + quoted.substr(1, quoted.size() - 2);
  }
  return literal + '"';
}

std::string line(const std::string& text) {
  return weave::string_literal(text + '\n') + '\n';
}

}  // namespace

std::string code_in_section(const std::string& section, const std::vector<std::string>& lines) {
  std::string code = "__asm__(\n" + line(".pushsection " + section);
  for (const std::string& text : lines) {
    code += line(text);
  }
  return code + line(".popsection") + ");\n";
}

std::string code_for(const std::vector<model::Fact>& facts) {
  if (facts.empty()) {
    return "";
  }
  std::vector<std::string> lines;
  for (const model::Fact& fact : facts) {
    std::string text = std::string(kVersion) + kSeparator + static_cast<char>(fact.kind);
    for (const std::string& field : {fact.place, fact.detail, fact.subject}) {
      text += kSeparator + field;
    }
    lines.push_back(".string " + assembler_string(text));
  }
  // Mergeable strings that --gc-sections must retain.
  return code_in_section(std::string(kFactsSection) + ",\"MSR\",@progbits,1", lines);
}

// A precompiled header may have defined it already.
std::string code_for_woven_symbol() {
  return std::string("#ifndef VT_HAS_WOVEN_SYMBOL\n#define VT_HAS_WOVEN_SYMBOL\n") +
         R"(extern "C" __attribute__((weak, visibility("hidden"))) const char )" + kWovenSymbol +
         " = 0;\n#endif\n";
}

std::vector<model::Fact> parse_facts(std::string_view section) {
  std::vector<model::Fact> facts;
  std::istringstream strings{std::string(section)};
  for (std::string text; std::getline(strings, text, '\0');) {
    std::istringstream fields(text);
    std::string version;
    std::string kind;
    model::Fact fact;
    for (std::string* field : {&version, &kind, &fact.place, &fact.detail}) {
      std::getline(fields, *field, kSeparator);
    }
    if (std::getline(fields, fact.subject, '\0') && version == kVersion && kind.size() == 1) {
      fact.kind = static_cast<model::Fact::Kind>(kind[0]);
      facts.push_back(std::move(fact));
    }
  }
  return facts;
}

}  // namespace vt::link
