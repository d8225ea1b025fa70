#pragma once

#include "engine/typed_batch.hpp"

namespace flatproof::engine {

/// Looks up or works out the derived columns of a batch whose rows are known to be sound or not.
void derive_columns(TypedBatch& typed);

}  // namespace flatproof::engine
