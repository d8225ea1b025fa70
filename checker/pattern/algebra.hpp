// Languages from other languages, and from lists.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pattern/automaton.hpp"

namespace flatproof::pattern {

/// Thrown where a question about languages would take more than a fraction of a second.
struct TooHard {};

inline constexpr std::size_t kMostEdges = 2'000'000;

/// The texts of `whole` that are in `filter`, or with `wanted` false those that are not.
/// Nothing if that is all of them. Throws `TooHard`.
[[nodiscard]] std::optional<Automaton> filtered(const Automaton& whole, const Automaton& filter,
                                                bool wanted);

/// Just these texts, which are sorted.
[[nodiscard]] Automaton one_of(const std::vector<std::string>& texts);

/// The texts whose characters after the first `skipped`, up to number `last`, are in `inner`.
/// Throws `TooHard`.
[[nodiscard]] Automaton with_part(const Automaton& inner, std::uint32_t skipped,
                                  std::uint32_t last);

/// The texts of at most so many bytes of UTF-8. Throws `TooHard`.
[[nodiscard]] Automaton within_bytes(std::uint32_t most);

}  // namespace flatproof::pattern
