#pragma once

#include <span>
#include <vector>

#include "checks/check.hpp"

namespace flatproof::checks {

[[nodiscard]] std::span<const Check* const> all_checks();

/// Throws `Error` if the rule names no check.
[[nodiscard]] const Check& check_for(const spec::Rule& rule);

/// Every code that a finding can have: the checks', the engine's, those of `send`, then those about
/// specs.
[[nodiscard]] std::vector<const Code*> all_codes();
[[nodiscard]] Names code_names();

/// In any letter case. Throws `Error` if there is none.
[[nodiscard]] const Code& code_named(std::string_view name);

}  // namespace flatproof::checks
