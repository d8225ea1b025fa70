#pragma once

#include "generate/damage.hpp"

namespace flatproof::generate {

struct Planted {
  Names files;
  Finding finding;  // the only one that the engine has for them
};

/// Files that are sound but for one fault of this code. Nothing if no way to that is found, as for
/// a code that the spec cannot give, or cannot give alone.
[[nodiscard]] std::optional<Planted> plant(Workshop& workshop, std::uint64_t rows, const Code& code,
                                           Random& random);

}  // namespace flatproof::generate
