#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "spec/column.hpp"
#include "spec/framing.hpp"

namespace flatproof::orchestrate {

/// Some lines of a file that are alike.
struct Lines {
  /// What the layout takes them for.
  enum class Kind : std::uint8_t { data, control, heading, empty, continued };

  Kind kind;
  std::uint64_t count = 1;
  std::uint64_t first = 0;  // line number
  std::string text{};       // if it is a single line near an end of the file
  spec::TableId table = 0;
  bool is_filtered_out = false;  // by the reader's loop; known for data only
};

/// Enough of a file for whole-file steps, in flat memory: the lines at its ends, and counts of the
/// rest.
class Sketch {
 public:
  /// Text in which nothing is known but where the framing ends its rows.
  [[nodiscard]] static Sketch of(std::string_view text, const spec::Framing& framing);

  /// Adds the next row. It may hold line ends, and is as written.
  void add(Lines::Kind kind, std::string_view text, spec::TableId table = 0,
           bool is_filtered_out = false);

  [[nodiscard]] std::vector<Lines> lines() const;

 private:
  void add_line(Lines::Kind kind, std::string_view text, spec::TableId table, bool is_filtered_out);

  std::uint64_t count_ = 0;
  std::vector<Lines> head_;
  std::vector<Lines> middle_;  // one of each kind
  std::vector<Lines> tail_;    // a ring
};

}  // namespace flatproof::orchestrate
