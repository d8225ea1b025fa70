#pragma once

#include "checks/check.hpp"

namespace flatproof::checks {

/// Fails where a `[[derive]]` has nothing to give: its key has no entry, or its expression fails.
[[nodiscard]] std::unique_ptr<Test> bind_derivation(const Binding& binding);

}  // namespace flatproof::checks
