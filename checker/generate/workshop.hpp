#pragma once

#include <memory>
#include <vector>

#include "generate/row_maker.hpp"
#include "write/writer.hpp"

namespace flatproof::generate {

/// What is worked out once for a plan, and serves any number of files.
class Workshop {
 public:
  /// `rows` is the size of the largest file that it will be asked for.
  Workshop(const plan::Plan& of, Mode how, std::uint64_t rows);

  const plan::Plan& plan;
  const Mode mode;
  const std::uint64_t most_rows;
  logic::Claims claims;
  std::vector<write::Writer> writers;  // by layout

  RowMaker& maker(TableId table);

 private:
  AmountLimits limits_;
  std::deque<Samplers> samplers_;  // by layout
  std::vector<std::unique_ptr<RowMaker>> makers_;
};

}  // namespace flatproof::generate
