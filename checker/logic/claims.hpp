// What rules demand, as logic. A variable stands for a text, most often a field's. An atom says
// that the text is in a regular language, or has a length; claims join atoms by `all` and `any`.
//
// What cannot be put that way becomes a variable of its own, about which nothing else is known.
// That only adds solutions, so "there is none" is always a proof, and a solution is only a
// candidate.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include <absl/container/node_hash_map.h>

#include "logic/languages.hpp"

namespace flatproof::logic {

using Variable = std::uint32_t;

struct Term;

/// Lives as long as the `Claims` that made it. Claims that are built alike are the same pointer.
using Claim = const Term*;

struct Term {
  enum class Kind : std::uint8_t { in, not_in, length, all, any };

  Kind kind;
  Language language = nullptr;
  Lengths lengths{};
  std::vector<Claim> parts{};
  std::vector<Variable> variables{};  // sorted; an atom has one

  /// Of an atom.
  [[nodiscard]] bool is_true_of(std::string_view text) const;
};

class Claims {
 public:
  Claims();

  Languages languages;

  /// The same name gives the same variable. `universe` is the texts that it can stand for.
  Variable variable(const std::string& name, Language universe);
  /// Has every atom about a variable stand for a claim about others, which `meaning` gives.
  using Definition = std::function<Claim(const Term& atom)>;
  void define(Variable variable, const Definition& meaning) {
    definitions_.try_emplace(variable, meaning);
  }

  [[nodiscard]] Language universe(Variable variable) const { return variables_[variable].universe; }

  [[nodiscard]] Claim yes() const { return yes_; }
  [[nodiscard]] Claim no() const { return no_; }
  [[nodiscard]] Claim truth(bool value) const { return value ? yes_ : no_; }

  /// If the language is null, the claim is the `unknown` of this `name`.
  Claim in(Variable variable, Language language, const std::string& name);
  Claim matches(Variable variable, const std::string& pattern);
  Claim length(Variable variable, Lengths lengths);

  /// Something that is true or false, of which we know only when two are the same.
  Claim unknown(const std::string& name);

  /// For the variable of an `unknown` that stands for a pattern: texts that most likely match it.
  Claim likely_when(Variable unknown);

  Claim all(const std::vector<Claim>& parts) { return join(Term::Kind::all, parts); }
  Claim any(const std::vector<Claim>& parts) { return join(Term::Kind::any, parts); }
  Claim negation(Claim claim);
  Claim choice(Claim condition, Claim then, Claim otherwise) {
    return any({all({condition, then}), all({negation(condition), otherwise})});
  }

 private:
  struct Named {
    std::string name;
    Language universe;
  };
  using Key =
      std::tuple<Term::Kind, Language, std::uint32_t, std::uint32_t, std::vector<Claim>, Variable>;

  Claim intern(Term term);
  Claim join(Term::Kind kind, const std::vector<Claim>& parts);

  std::vector<Named> variables_;
  absl::flat_hash_map<std::string, Variable> by_name_;
  std::deque<Term> terms_;
  absl::flat_hash_map<Key, Claim> interned_;
  absl::flat_hash_map<Claim, Claim> negations_;
  absl::flat_hash_map<Variable, std::pair<Variable, std::string>> hard_patterns_;
  absl::node_hash_map<Variable, Definition> definitions_;
  Claim yes_;
  Claim no_;
};

}  // namespace flatproof::logic
