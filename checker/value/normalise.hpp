#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "value/key_table.hpp"
#include "value/phrase.hpp"

namespace flatproof {

/// Differences between two spellings of a key that can be passed over.
struct Normalising {
  bool spaces = false;  // around it
  bool letter_case = false;
  bool zeros = false;  // that lead it

  [[nodiscard]] bool any() const { return spaces || letter_case || zeros; }
};

/// "leading zeros and letter case"
[[nodiscard]] std::string describe(Normalising how);
/// As a spec writes it: `["case", "zeros"]`.
[[nodiscard]] std::string spelled(Normalising how);

void append_normalised(std::string& out, std::string_view text, Normalising how);

/// A pattern for all the texts whose normal form is one of these.
[[nodiscard]] std::string pattern_of_spellings(const Names& normal_forms, Normalising how);

/// Finds the listed key that a miss nearly is. Its index is built at the first question, from any
/// thread, since most runs have no miss.
class NearMisses {
 public:
  explicit NearMisses(std::function<Names()> list_keys) : list_keys_(std::move(list_keys)) {}

  /// The least that must be passed over for the key to be found; nothing if that would not do.
  [[nodiscard]] std::optional<Normalising> explain(std::string_view key) const;

 private:
  struct Index {
    KeyTable loose;
    Names listed;  // by number in `loose`
  };

  std::function<Names()> list_keys_;
  mutable std::once_flag built_;
  mutable std::optional<Index> index_;
};

}  // namespace flatproof
