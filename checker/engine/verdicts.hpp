#pragma once

#include <cstdint>
#include <vector>

namespace flatproof::engine {

/// Which records of a load wait.
struct Verdicts {
  bool all_wait = false;
  std::vector<bool> by_record{};  // as far as the last that waits

  [[nodiscard]] bool waits(std::uint64_t record) const {
    return all_wait || (record < by_record.size() && by_record[record]);
  }
  bool operator==(const Verdicts&) const = default;
};

}  // namespace flatproof::engine
