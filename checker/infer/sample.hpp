#pragma once

#include <functional>

#include "infer/draft.hpp"
#include "read/source.hpp"

namespace flatproof::infer {

/// A file that can be read many times.
struct Sample {
  std::string name;
  std::uint64_t size;
  std::function<std::unique_ptr<read::Source>(std::uint64_t offset)> open;
};

/// The whole of a small sample, or the start, the end and some parts between of a large one: whole
/// lines, in UTF-8. Settles the draft's encoding and line end. Throws `Error` unless it is text.
[[nodiscard]] Names read_windows(const Sample& sample, Draft& draft);

/// For a sample that has turned out not to be UTF-8.
void assume_windows_encoding(Draft& draft);

}  // namespace flatproof::infer
