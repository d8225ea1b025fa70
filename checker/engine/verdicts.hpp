#pragma once

#include <cstdint>
#include <vector>

namespace flatproof::engine {

/// Which records of a load wait, and which are skipped for a key that a map lacks.
struct Verdicts {
  bool all_wait = false;
  std::vector<bool> by_record{};  // as far as the last that waits
  std::vector<bool> skips{};      // likewise; some of these wait too
  std::vector<bool> hidden{};     // likewise: one of its rows may have a secret in the wrong column

  [[nodiscard]] bool waits(std::uint64_t record) const {
    return all_wait || (record < by_record.size() && by_record[record]);
  }
  [[nodiscard]] bool is_skipped(std::uint64_t record) const {
    return record < skips.size() && skips[record] && !waits(record);
  }
  [[nodiscard]] bool is_ready(std::uint64_t record) const {
    return !waits(record) && !is_skipped(record);
  }
  [[nodiscard]] bool is_hidden(std::uint64_t record) const {
    return record < hidden.size() && hidden[record];
  }
  bool operator==(const Verdicts&) const = default;
};

}  // namespace flatproof::engine
