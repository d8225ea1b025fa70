#pragma once

#include <vector>

#include "generate/amounts.hpp"
#include "generate/field_source.hpp"
#include "plan/table_logic.hpp"

namespace flatproof::generate {

/// What a column's values had better be like, beyond its own `rules`, for the file around them to
/// work out. The most pressing comes first.
[[nodiscard]] std::vector<logic::Claim> wishes_for(const plan::Plan& plan, plan::TableLogic& logic,
                                                   spec::ColumnId id, logic::Claim rules,
                                                   Samplers& samplers, const AmountLimits& limits);

}  // namespace flatproof::generate
