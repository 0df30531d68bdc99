#include "scan/token_log.hpp"

#include <clang/Basic/IdentifierTable.h>

#include <utility>

#include "model/spelling.hpp"
#include "scan/attributes.hpp"

namespace vt::scan {
namespace {

namespace tok = clang::tok;

bool opens(const clang::Token& token) {
  return token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
}

// Splits at the commas that are outside all brackets.
std::vector<Tokens> split_list(Tokens list) {
  std::vector<Tokens> items;
  std::size_t start = 0;
  for (std::size_t at = 0; at < list.size(); ++at) {
    if (opens(list[at])) {
      at += bracketed(list.drop_front(at)).size() - 1;
    } else if (list[at].is(tok::comma)) {
      items.push_back(list.slice(start, at - start));
      start = at + 1;
    }
  }
  if (!list.empty()) {
    items.push_back(list.drop_front(start));
  }
  return items;
}

// What only resembles one of our attributes is listed too, so that it is refused.
bool is_meant_for_us(llvm::StringRef scope, llvm::StringRef name) {
  const auto is_name = [&](llvm::StringRef known) { return model::resembles(name, known); };
  return scope.empty() ? llvm::any_of(kAttributeNames, is_name)
                       : model::resembles_namespace(scope) || is_name(kLimit);
}

void read_specifier(Tokens specifier, std::vector<WrittenAttribute>& found) {
  Tokens list = specifier.drop_front(2).drop_back(2);
  llvm::StringRef prefix;
  if (list.size() >= 3 && word_of(list[0]) == "using") {
    prefix = word_of(list[1]);
    list = list.drop_front(3);
  }
  const std::size_t first = found.size();
  bool shared = false;
  for (const Tokens item : split_list(list)) {
    if (item.empty()) {
      continue;
    }
    const bool scoped = item.size() > 2 && item[1].is(tok::coloncolon);
    const Tokens named = item.drop_front(scoped ? 2 : 0);
    WrittenAttribute attribute;
    attribute.name = word_of(named[0]);
    attribute.scope = scoped ? word_of(item[0]) : prefix;
    if (!is_meant_for_us(attribute.scope, attribute.name)) {
      shared = true;
      continue;
    }
    attribute.location = named[0].getLocation();
    attribute.tokens = item;
    attribute.specifier = specifier;
    if (named.size() > 2 && named[1].is(tok::l_paren)) {
      attribute.arguments = named.drop_front(2).drop_back();
    }
    found.push_back(attribute);
  }
  for (std::size_t at = first; at < found.size(); ++at) {
    found[at].shares_specifier = shared;
  }
}

}  // namespace

llvm::StringRef word_of(const clang::Token& token) {
  if (token.is(tok::raw_identifier)) {
    return token.getRawIdentifier();
  }
  const clang::IdentifierInfo* identifier = token.getIdentifierInfo();
  return identifier != nullptr ? identifier->getName() : "";
}

Tokens bracketed(Tokens tokens) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (opens(tokens[at])) {
      ++depth;
    } else if (tokens[at].isOneOf(tok::r_paren, tok::r_square, tok::r_brace) && --depth == 0) {
      return tokens.take_front(at + 1);
    }
  }
  return tokens;
}

void TokenLog::find_attributes() {
  if (std::exchange(is_searched_, true)) {
    return;
  }
  const Tokens all = tokens_;
  for (std::size_t at = 0; at + 1 < all.size(); ++at) {
    const bool is_gnu = all[at].is(tok::kw___attribute);
    if (is_gnu || (all[at].is(tok::l_square) && all[at + 1].is(tok::l_square))) {
      const Tokens specifier = bracketed(all.drop_front(is_gnu ? at + 1 : at));
      if (specifier.size() >= 4) {
        read_specifier(specifier, attributes_);
      }
    }
  }
  for (std::size_t at = 0; at < attributes_.size(); ++at) {
    attribute_index_[attributes_[at].location] = at;
    attribute_index_[attributes_[at].tokens.back().getLocation()] = at;
  }
}

const WrittenAttribute* TokenLog::attribute_at(clang::SourceLocation location) const {
  const auto found = attribute_index_.find(location);
  return found != attribute_index_.end() ? &attributes_[found->second] : nullptr;
}

Tokens TokenLog::from(clang::SourceLocation first) const {
  return all().drop_until([&](const clang::Token& token) { return token.getLocation() == first; });
}

}  // namespace vt::scan
