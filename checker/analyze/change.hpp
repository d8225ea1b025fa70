#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/error.hpp"

namespace flatproof::analyze {

/// As flags: `mixed` is both `tighter` and `looser`, and `unknown` swallows all.
enum class Verdict : std::uint8_t { same = 0, tighter = 1, looser = 2, mixed = 3, unknown = 7 };

[[nodiscard]] constexpr Verdict operator|(Verdict left, Verdict right) {
  return static_cast<Verdict>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}

[[nodiscard]] constexpr std::string_view name_of(Verdict verdict) {
  if (verdict == Verdict::same || verdict == Verdict::unknown)
    return verdict == Verdict::same ? "same" : "unknown";
  if (verdict == Verdict::mixed) return "mixed";
  return verdict == Verdict::tighter ? "tighter" : "looser";
}

/// A row that one spec passes and the other does not.
struct Witness {
  std::string value;  // of the column at issue, or else the first of `others`
  std::vector<std::pair<std::string, std::string>> others{};  // the fields that it also takes
  bool is_of_column = false;  // the rule reads the column that it is named for
};

struct Change {
  Verdict verdict;
  Place place;  // in the new spec, where it has one
  std::string message;
  std::string table{};
  std::string column{};
  std::string help{};
  std::optional<Witness> now_rejected{};
  std::optional<Witness> now_accepted{};
};

}  // namespace flatproof::analyze
