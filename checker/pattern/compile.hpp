#pragma once

#include <optional>
#include <string_view>

#include "pattern/automaton.hpp"
#include "pattern/syntax.hpp"

namespace flatproof::pattern {

/// The automaton of a pattern that RE2 has accepted. Nothing if `parse` gives nothing, or if it
/// needs more work than the effort allows: a tenth of a second, when thorough.
[[nodiscard]] std::optional<Automaton> compile(std::string_view source, Effort effort);

}  // namespace flatproof::pattern
