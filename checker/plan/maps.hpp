#pragma once

#include "plan/extracts.hpp"

namespace flatproof::plan {

/// Gives each of the spec's derivations that looks keys up its map. Throws `Error` for one that is
/// empty, or that has a key twice with different values.
void read_maps(spec::Spec& spec, ExtractFiles& extracts);

}  // namespace flatproof::plan
