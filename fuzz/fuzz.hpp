#pragma once

#include "fuzz/command_reader.hpp"

namespace flatproof::fuzz {

/// Runs edge files through the engine and the readers: the spec's own, and `command` if there is
/// one. Each failure is shrunk, and each cause is given once.
[[nodiscard]] std::vector<Failure> fuzz_readers(const plan::Plan& plan, std::uint64_t seed,
                                                std::uint64_t runs, const Command& command);

/// Damages a sound sample, and gives the damage that still passes and changes what would be loaded.
/// Their files hold nothing of the sample if the spec has sensitive columns, and then may be
/// missing.
[[nodiscard]] std::vector<Failure> fuzz_sample(const plan::Plan& plan, const Names& sample,
                                               std::uint64_t seed, std::uint64_t runs);

}  // namespace flatproof::fuzz
