#pragma once

#include <optional>

#include "infer/sample.hpp"
#include "value/finding.hpp"

namespace flatproof::infer {

struct Drafted {
  std::string layout;      // TOML
  std::size_t doubts = 0;  // the times that it says "Unsure"
  /// Warnings where the sheet contradicts itself or the sample, and errors that the sample still
  /// has.
  std::vector<Finding> findings;
};

/// Drafts a layout from a sample, a vendor's table of fields, or both. Throws `Error` if one of
/// them cannot be read.
[[nodiscard]] Drafted infer(const std::optional<Sample>& sample, const std::optional<Sample>& sheet,
                            unsigned threads = 0);

}  // namespace flatproof::infer
