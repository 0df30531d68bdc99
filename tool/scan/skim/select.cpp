#include "scan/skim/select.hpp"

#include "scan/skim/uses.hpp"

namespace vt::scan {
namespace {

namespace tok = clang::tok;
using Need = Outlined::Need;

enum class Body { kWhole, kEmptied, kRemoved };

// A declaration's own tokens: those before its members or its body, and those after.
std::array<TokenRange, 2> head_of(const Outlined& declaration) {
  const TokenRange inner = declaration.members.empty() ? declaration.body : declaration.members;
  if (inner.empty()) {
    return {declaration.tokens, TokenRange()};
  }
  return {TokenRange{declaration.tokens.begin, inner.begin},
          TokenRange{inner.end, declaration.tokens.end}};
}

class Selector {
 public:
  Selector(Tokens unit, const std::vector<WrittenAttribute>& attributes,
           clang::IdentifierTable& identifiers, FilesWithBodies helpers)
      : tokens_(unit),
        all_(outline(tokens_)),
        uses_(tokens_, all_, identifiers),
        helpers_(std::move(helpers)),
        is_root_(all_.size()),
        is_kept_(all_.size()) {
    llvm::DenseSet<clang::SourceLocation> starts;
    for (const WrittenAttribute& written : attributes) {
      starts.insert(written.specifier.front().getLocation());
      for (const clang::Token& token : written.arguments) {
        uses_.insist_on(token.getIdentifierInfo());
      }
    }
    for (Position at = 0; at < tokens_.size(); ++at) {
      if (tokens_[at].is(tok::l_square) && starts.contains(tokens_[at].getLocation())) {
        annotations_.push_back(at);
      }
    }
  }

  Selection run() {
    find_annotated_classes();
    find_annotated();
    find_redeclarations();
    for (std::size_t index = 0; index < all_.size(); ++index) {
      has_coroutine_ = has_coroutine_ || (is_root_[index] && is_coroutine(all_[index]));
    }
    for (std::size_t index = 0; index < all_.size(); ++index) {
      for (std::size_t up = index; is_root_[index] && up != Outlined::kNoParent;
           up = all_[up].parent) {
        keep(up);
      }
    }
    keep_what_is_used();
    write();
    return std::move(selection_);
  }

 private:
  bool holds_annotation(TokenRange range) const {
    const auto next = llvm::lower_bound(annotations_, range.begin);
    return next != annotations_.end() && *next < range.end;
  }

  bool is_annotated(const Outlined& declaration) const {
    return llvm::any_of(head_of(declaration),
                        [&](TokenRange range) { return holds_annotation(range); });
  }

  // A class's annotation may be on an earlier declaration.
  void find_annotated_classes() {
    NameSet tags;
    for (const Outlined& declaration : all_) {
      const bool is_marked = is_annotated(declaration);
      if (is_marked && declaration.tag != nullptr) {
        tags.insert(declaration.tag);
      }
      if (declaration.is_class && (is_marked || tags.contains(declaration.tag))) {
        selection_.whole_classes.insert(brace_of(declaration));
      }
    }
  }

  clang::SourceLocation brace_of(const Outlined& record) const {
    return tokens_[record.members.begin - 1].getLocation();
  }

  void find_annotated() {
    for (std::size_t index = 0; index < all_.size(); ++index) {
      const Outlined& declaration = all_[index];
      const Outlined* owner = declaration.is_member ? &all_[declaration.parent] : nullptr;
      const bool is_covered = owner != nullptr && declaration.is_function &&
                              selection_.whole_classes.contains(brace_of(*owner)) &&
                              !llvm::is_contained(declaration.names, owner->tag);
      if (!is_covered && !is_annotated(declaration)) {
        is_root_[index] = holds_annotation(declaration.body);
        continue;
      }
      is_root_[index] = true;
      if (!declaration.is_function || declaration.names.empty()) {
        continue;
      }
      // Only Clang can tell whether a qualifier is a class.
      if (declaration.is_member || declaration.qualifier != nullptr) {
        selection_.member_names.insert(declaration.names.back());
      }
      if (!declaration.is_member) {
        selection_.free_names.insert(declaration.names.back());
      }
    }
  }

  // It goes by every word of the head, so a declaration that was misread is still found.
  bool may_redeclare(const Outlined& declaration) const {
    for (const TokenRange range : head_of(declaration)) {
      for (Position at = range.begin; at < range.end; ++at) {
        if (!tokens_[at].isOneOf(tok::identifier, tok::kw_operator)) {
          continue;
        }
        const Name name = tokens_[at].getIdentifierInfo();
        if (selection_.free_names.contains(name) ||
            (tokens_.kind(at - 1) == tok::coloncolon && selection_.member_names.contains(name))) {
          return true;
        }
      }
    }
    return false;
  }

  void find_redeclarations() {
    for (std::size_t index = 0; index < all_.size(); ++index) {
      const Outlined& declaration = all_[index];
      if (declaration.is_member || !may_redeclare(declaration)) {
        continue;
      }
      is_root_[index] = true;
      if (!declaration.body.empty() && declaration.name_at &&
          selection_.free_names.contains(declaration.names.back())) {
        selection_.free_definitions.push_back(tokens_[*declaration.name_at]);
      }
    }
  }

  bool is_coroutine(const Outlined& declaration) const {
    const TokenRange range = declaration.members.empty() ? declaration.tokens : TokenRange();
    for (Position at = range.begin; at < range.end; ++at) {
      if (tokens_[at].isOneOf(tok::kw_co_await, tok::kw_co_return, tok::kw_co_yield)) {
        return true;
      }
    }
    return false;
  }

  Body body_of(std::size_t index) {
    const Outlined& declaration = all_[index];
    if (declaration.body.empty() || declaration.needs_body || declaration.may_be_evaluated ||
        holds_annotation(declaration.body)) {
      return Body::kWhole;
    }
    if (has_coroutine_ && ((is_root_[index] && is_coroutine(declaration)) ||
                           helpers_.hold(tokens_[declaration.body.begin].getLocation()))) {
      return Body::kWhole;
    }
    // A specialisation inside a class takes the limit of the template beside it.
    const bool is_specialisation = declaration.header.end == declaration.header.begin + 2;
    if (!is_root_[index] && !declaration.is_friend &&
        !(declaration.is_member && is_specialisation)) {
      return Body::kRemoved;
    }
    // A constexpr function must return, and a constructor must initialise.
    const bool can_be_empty =
        !declaration.is_constexpr && tokens_.kind(declaration.body.begin) == tok::l_brace;
    return can_be_empty ? Body::kEmptied : Body::kWhole;
  }

  void keep(std::size_t index) {
    if (is_kept_[index]) {
      return;
    }
    is_kept_[index] = true;
    for (const TokenRange range : head_of(all_[index])) {
      uses_.add(range);
    }
    if (body_of(index) == Body::kWhole) {
      uses_.add(all_[index].body);
    }
    consider_each(index + 1, all_[index].after);
  }

  void consider_each(std::size_t first, std::size_t end) {
    for (std::size_t index = first; index < end; index = all_[index].after) {
      to_consider_.push_back(index);
    }
  }

  void keep_what_is_used() {
    llvm::DenseMap<Name, std::vector<std::size_t>> waiting;
    consider_each(0, all_.size());
    while (!to_consider_.empty()) {
      const std::size_t index = to_consider_.back();
      to_consider_.pop_back();
      if (is_kept_[index] || all_[index].need == Need::kNever) {
        continue;
      }
      const auto awaited = uses_.awaited_by(all_[index]);
      if (all_[index].need == Need::kIfNamed && !awaited.empty()) {
        for (const Name name : awaited) {
          waiting[name].push_back(index);
        }
        continue;
      }
      // Without its body, such a definition would only repeat a declaration, which is an error.
      if (all_[index].qualifier != nullptr && body_of(index) == Body::kRemoved) {
        continue;
      }
      keep(index);
      for (const Name name : uses_.take_fresh()) {
        llvm::append_range(to_consider_, waiting.lookup(name));
      }
    }
  }

  // Copies the unit, less the ranges that are left out.
  void write() {
    Position copied = 0;
    const auto leave_out = [&](TokenRange range) {
      for (; copied < range.begin; ++copied) {
        selection_.tokens.push_back(tokens_[copied]);
      }
      copied = range.end;
    };
    for (std::size_t index = 0; index < all_.size();) {
      const Outlined& declaration = all_[index];
      if (!is_kept_[index]) {
        leave_out(declaration.tokens);
      } else if (body_of(index) == Body::kEmptied) {
        leave_out({declaration.body.begin + 1, declaration.body.end - 1});
      } else if (body_of(index) == Body::kRemoved) {
        leave_out(declaration.body);
        clang::Token& semicolon = selection_.tokens.emplace_back(tokens_[copied - 1]);
        semicolon.setKind(tok::semi);
      }
      index = is_kept_[index] ? index + 1 : declaration.after;
    }
    leave_out({tokens_.size(), tokens_.size()});
  }

  const Cursor tokens_;
  const std::vector<Outlined> all_;
  Uses uses_;
  FilesWithBodies helpers_;
  bool has_coroutine_ = false;  // Among the roots.
  std::vector<Position> annotations_;
  std::vector<bool> is_root_;
  std::vector<bool> is_kept_;
  std::vector<std::size_t> to_consider_;
  Selection selection_;
};

}  // namespace

Selection select(Tokens unit, const std::vector<WrittenAttribute>& attributes,
                 clang::IdentifierTable& identifiers, FilesWithBodies helpers) {
  return Selector(unit, attributes, identifiers, std::move(helpers)).run();
}

}  // namespace vt::scan
