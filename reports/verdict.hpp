#pragma once

#include "value/finding.hpp"

namespace flatproof::reports {

/// The lines that end a report in words: its maps, and its counts.
[[nodiscard]] std::string verdict_of(const Summary& summary, bool colour = false);

/// Whether any finding is at least as severe as `least`. With nothing, none is.
[[nodiscard]] bool fails(const Summary& summary, std::optional<Severity> least);

}  // namespace flatproof::reports
