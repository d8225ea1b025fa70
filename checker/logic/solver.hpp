#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "logic/claims.hpp"
#include "value/random.hpp"

namespace flatproof::logic {

/// The texts that are left for a variable. There is always at least one.
struct Domain {
  Language language;
  Lengths lengths{};

  [[nodiscard]] bool holds(std::string_view text) const;
  bool operator==(const Domain&) const = default;
};

struct Solution {
  enum class Status : std::uint8_t { found, none, too_hard };

  Status status;

  /// If found: any choice of texts from these makes the claims true. Other variables are free.
  std::map<Variable, Domain> domains{};

  [[nodiscard]] bool found() const { return status == Status::found; }
  [[nodiscard]] bool is_impossible() const { return status == Status::none; }

  /// A plain text for a variable; nothing if it is free.
  [[nodiscard]] std::optional<std::string> witness(Variable variable) const;
};

struct SolverOptions {
  /// The text of a variable that is already settled.
  std::function<std::optional<std::string_view>(Variable)> known{};

  /// A text that a variable should keep if it can.
  std::function<std::optional<std::string_view>(Variable)> preferred{};

  Random* random = nullptr;  // to find another solution each time
};

/// Looks for texts that make all the claims true. The one likeliest to fail should come first.
[[nodiscard]] Solution solve(Claims& claims, const std::vector<Claim>& wanted,
                             const SolverOptions& options = {});

/// Whether the claims can be shown never to hold together.
[[nodiscard]] inline bool is_impossible(Claims& claims, const std::vector<Claim>& wanted) {
  return solve(claims, wanted).is_impossible();
}

}  // namespace flatproof::logic
