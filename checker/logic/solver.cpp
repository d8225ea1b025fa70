// A tableau. Atoms narrow their variable's domain at once; each `any` waits its turn, and then its
// parts are tried one by one. A failure names the variables that caused it, so that the search can
// jump back over choices that had no part in it: rules on unrelated columns then add up, and do not
// multiply.
#include "logic/solver.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "pattern/algebra.hpp"
#include "value/text.hpp"

namespace flatproof::logic {
namespace {

using Kind = Term::Kind;
using Culprits = std::set<Variable>;

constexpr std::size_t kMostSteps = 100'000;
constexpr int kDeepestChoice = 3'000;

class Solver {
 public:
  Solver(Claims& claims, const SolverOptions& options) : claims_(claims), options_(options) {}

  Solution run(const std::vector<Claim>& wanted) {
    Culprits culprits;
    const Agenda* agenda = nullptr;
    if (!assume_all(wanted, agenda, culprits) || !search(agenda, culprits, 0))
      return {Solution::Status::none};
    return {Solution::Status::found, std::move(domains_)};
  }

 private:
  /// The choices that are still open, as a list whose tail is shared with the choices before.
  struct Agenda {
    Claim choice;
    const Agenda* rest;
  };

  bool assume_all(const std::vector<Claim>& parts, const Agenda*& agenda, Culprits& culprits) {
    // From the back, so that the first comes out on top.
    return std::ranges::all_of(std::views::reverse(parts),
                               [&](Claim part) { return assume(part, agenda, culprits); });
  }

  bool assume(Claim claim, const Agenda*& agenda, Culprits& culprits) {
    if (++steps_ > kMostSteps) throw pattern::TooHard{};
    if (claim->kind == Kind::all) return assume_all(claim->parts, agenda, culprits);
    if (claim->kind == Kind::any) {
      agenda = &cells_.emplace_back(Agenda{claim, agenda});
      return true;
    }
    if (narrow(*claim)) return true;
    culprits = {claim->variables[0]};
    return false;
  }

  bool narrow(const Term& atom) {
    const Variable variable = atom.variables[0];
    if (const auto text = options_.known ? options_.known(variable) : std::nullopt)
      return atom.is_true_of(*text);
    Domain& domain =
        domains_.try_emplace(variable, Domain{claims_.universe(variable)}).first->second;
    Domain smaller = domain;
    if (atom.kind == Kind::length) {
      smaller.lengths = {std::max(domain.lengths.least, atom.lengths.least),
                         std::min(domain.lengths.most, atom.lengths.most)};
    } else if (domain.lengths.most == 0) {
      return atom.is_true_of("");
    } else {
      smaller.language =
          claims_.languages.narrowed(domain.language, atom.language, atom.kind == Kind::in);
    }
    if (smaller == domain) return true;
    if (!claims_.languages.has_text(smaller.language, smaller.lengths)) return false;
    trail_.emplace_back(&domain, std::exchange(domain, smaller));
    return true;
  }

  [[nodiscard]] bool suits_preferences(const Term& claim) {
    const auto suits = [&](Claim part) { return suits_preferences(*part); };
    if (++steps_ > kMostSteps) throw pattern::TooHard{};
    if (claim.kind == Kind::all) return std::ranges::all_of(claim.parts, suits);
    if (claim.kind == Kind::any) return std::ranges::any_of(claim.parts, suits);
    const auto text = options_.preferred(claim.variables[0]);
    return !text || claim.is_true_of(*text);
  }

  void undo_to(std::size_t mark) {
    for (; trail_.size() > mark; trail_.pop_back()) *trail_.back().first = trail_.back().second;
  }

  bool search(const Agenda* agenda, Culprits& culprits, int depth) {
    if (agenda == nullptr) return true;
    if (depth > kDeepestChoice) throw pattern::TooHard{};
    std::vector<Claim> parts = agenda->choice->parts;
    if (options_.random != nullptr) options_.random->shuffle(parts);
    if (options_.preferred)
      std::ranges::stable_partition(parts, [&](Claim part) { return suits_preferences(*part); });
    Culprits all(agenda->choice->variables.begin(), agenda->choice->variables.end());
    const std::size_t start = trail_.size();
    for (const Claim& part : parts) {
      const std::size_t mark = trail_.size();
      const Agenda* next = agenda->rest;
      const bool fits = assume(part, next, culprits);
      const bool held_already = fits && trail_.size() == start && next == agenda->rest;
      if (fits && search(next, culprits, depth + 1)) return true;
      undo_to(mark);
      const auto is_culprit = [&](Variable variable) { return culprits.contains(variable); };
      const bool is_to_blame = std::ranges::any_of(part->variables, is_culprit);
      if (held_already || (!is_to_blame && mark == start)) return false;
      all.merge(culprits);
      // The later parts need not go over the same ground.
      const bool is_atom = part->parts.empty();
      const Claim opposite =
          is_atom && fits && &part != &parts.back() ? claims_.negation(part) : nullptr;
      if (opposite != nullptr && opposite->kind != Kind::any && !narrow(*opposite)) break;
    }
    undo_to(start);
    culprits = std::move(all);
    return false;
  }

  Claims& claims_;
  const SolverOptions& options_;
  std::map<Variable, Domain> domains_;
  std::vector<std::pair<Domain*, Domain>> trail_;
  std::deque<Agenda> cells_;
  std::size_t steps_ = 0;
};

}  // namespace

bool Domain::holds(std::string_view text) const {
  return lengths.holds(count_characters(text)) && language->matches(text);
}

std::optional<std::string> Solution::witness(Variable variable) const {
  const auto entry = domains.find(variable);
  if (entry == domains.end()) return std::nullopt;
  return pattern::witness(*entry->second.language, entry->second.lengths);
}

Solution solve(Claims& claims, const std::vector<Claim>& wanted, const SolverOptions& options) {
  try {
    return Solver(claims, options).run(wanted);
  } catch (const pattern::TooHard&) {
    return {Solution::Status::too_hard};
  }
}

}  // namespace flatproof::logic
