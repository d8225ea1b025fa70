// Conditions as claims. They follow `spec/evaluate.cpp`, where a value is known, or failed, blank
// or unknown; a test holds the two together.
#pragma once

#include "logic/meaning.hpp"

namespace flatproof::logic {

/// That `Value::is_true` holds, as for a marker.
[[nodiscard]] Claim is_true(Meaning& row, const spec::Expression& condition);

/// That `Value::objects` does not, as for a rule.
[[nodiscard]] Claim passes(Meaning& row, const spec::Expression& condition);

/// That `Value::applies` does, as for a rule's `when`.
[[nodiscard]] Claim applies(Meaning& row, const spec::Expression& condition);

/// That an expression of any type cannot be worked out.
[[nodiscard]] Claim fails(Meaning& row, const spec::Expression& expression);

}  // namespace flatproof::logic
