#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "pattern/automaton.hpp"
#include "pattern/witness.hpp"

namespace flatproof::logic {

/// A set of texts, which lives as long as the `Languages` that made it. Null is one that is too
/// hard to build.
using Language = const pattern::Automaton*;

using pattern::Lengths;

/// Makes each language once, and remembers what it has worked out about them.
class Languages {
 public:
  /// `name` says all that `make` depends on.
  Language named(const std::string& name,
                 const std::function<std::optional<pattern::Automaton>()>& make);

  /// The whole texts that a valid RE2 pattern matches.
  Language matching(const std::string& source);

  /// `texts` is sorted.
  Language listing(const std::vector<std::string>& texts);

  // These two throw `pattern::TooHard`.

  /// The texts of `whole` that are in `filter`, or that are not; `whole` itself if that is all.
  Language narrowed(Language whole, Language filter, bool wanted);

  bool has_text(Language language, Lengths lengths);

 private:
  std::deque<pattern::Automaton> automata_;
  absl::flat_hash_map<std::string, Language> by_name_;
  absl::flat_hash_map<std::tuple<Language, Language, bool>, Language> narrowed_;
  absl::flat_hash_map<std::tuple<Language, std::uint32_t, std::uint32_t>, bool> has_text_;
};

}  // namespace flatproof::logic
