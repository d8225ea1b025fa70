#include "logic/claims.hpp"

#include <algorithm>

#include <absl/container/flat_hash_set.h>

#include "pattern/compile.hpp"
#include "value/text.hpp"

namespace flatproof::logic {

using Kind = Term::Kind;

bool Term::is_true_of(std::string_view text) const {
  return kind == Kind::length ? lengths.holds(count_characters(text))
                              : language->matches(text) == (kind == Kind::in);
}

Claims::Claims() : yes_(intern({Kind::all})), no_(intern({Kind::any})) {}

Variable Claims::variable(const std::string& name, Language universe) {
  const auto [entry, added] = by_name_.try_emplace(name, to_u32(variables_.size()));
  if (added) variables_.push_back({name, universe});
  return entry->second;
}

Claim Claims::intern(Term term) {
  const bool is_atom = term.parts.empty() && !term.variables.empty();
  const Variable own = is_atom ? term.variables[0] : 0;
  Key key(term.kind, term.language, term.lengths.least, term.lengths.most, term.parts, own);
  if (const auto known = interned_.find(key); known != interned_.end()) return known->second;
  if (const auto defined = definitions_.find(own); defined != definitions_.end() && is_atom) {
    const Claim meaning = defined->second(term);
    return interned_[std::move(key)] = meaning;
  }
  std::vector<Variable>& variables = term.variables;
  for (const Claim part : term.parts)
    variables.insert(variables.end(), part->variables.begin(), part->variables.end());
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  return interned_[std::move(key)] = &terms_.emplace_back(std::move(term));
}

Claim Claims::in(Variable variable, Language language, const std::string& name) {
  if (language == nullptr) return unknown(variables_[variable].name + " in " + name);
  return intern({.kind = Kind::in, .language = language, .variables = {variable}});
}

Claim Claims::matches(Variable variable, const std::string& pattern) {
  const Language language = languages.matching(pattern);
  const Claim claim = in(variable, language, pattern);
  if (language == nullptr) hard_patterns_.try_emplace(claim->variables[0], variable, pattern);
  return claim;
}

Claim Claims::likely_when(Variable unknown) {
  const auto entry = hard_patterns_.find(unknown);
  if (entry == hard_patterns_.end()) return yes_;
  const std::string& source = entry->second.second;
  const Language rough =
      languages.named("roughly " + source, [&] { return compile(source, pattern::Effort::rough); });
  return rough != nullptr ? in(entry->second.first, rough, {}) : yes_;
}

Claim Claims::length(Variable variable, Lengths lengths) {
  if (lengths.least > lengths.most) return no_;
  if (lengths == Lengths()) return yes_;
  return intern({.kind = Kind::length, .lengths = lengths, .variables = {variable}});
}

Claim Claims::unknown(const std::string& name) {
  return length(variable("whether " + name, languages.matching("1?")), {1});
}

Claim Claims::join(Kind kind, const std::vector<Claim>& parts) {
  const Claim decisive = kind == Kind::all ? no_ : yes_;
  Term joined{kind};
  absl::flat_hash_set<Claim> seen;
  for (const Claim& part : parts) {
    if (part == decisive) return decisive;
    for (const Claim each : part->kind == kind ? std::span(part->parts) : std::span(&part, 1)) {
      const auto opposite = negations_.find(each);
      if (opposite != negations_.end() && seen.contains(opposite->second)) return decisive;
      if (seen.insert(each).second) joined.parts.push_back(each);
    }
  }
  return joined.parts.size() == 1 ? joined.parts[0] : intern(std::move(joined));
}

Claim Claims::negation(Claim claim) {
  if (const auto known = negations_.find(claim); known != negations_.end()) return known->second;
  Claim opposite = nullptr;
  if (claim->kind == Kind::length) {
    const auto [least, most] = claim->lengths;
    const Variable variable = claim->variables[0];
    opposite = any({least > 0 ? length(variable, {0, least - 1}) : no_,
                    most < Lengths::kNoLimit ? length(variable, {most + 1}) : no_});
  } else if (claim->language != nullptr) {
    Term term = *claim;
    term.kind = claim->kind == Kind::in ? Kind::not_in : Kind::in;
    opposite = intern(std::move(term));
  } else {
    std::vector<Claim> parts;
    parts.reserve(claim->parts.size());
    for (const Claim part : claim->parts) parts.push_back(negation(part));
    opposite = claim->kind == Kind::all ? any(parts) : all(parts);
  }
  negations_.try_emplace(opposite, claim);
  return negations_[claim] = opposite;
}

}  // namespace flatproof::logic
