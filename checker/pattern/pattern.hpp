#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pattern/ascii_table.hpp"
#include "pattern/automaton.hpp"

namespace flatproof::pattern {

/// A pattern that a whole value must match. RE2 decides what is a pattern and what it means; our
/// own automata stand in for it where they can, at a tenth of its cost on short values.
/// Any thread may match.
class Pattern {
 public:
  /// Throws `Error` with RE2's complaint.
  explicit Pattern(std::string source);
  ~Pattern();
  Pattern(const Pattern&) = delete;
  Pattern& operator=(const Pattern&) = delete;

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] bool matches(std::string_view text) const;

  /// Appends the rows of the cells that do not match, in no particular order.
  void find_mismatches(std::span<const Cell> cells, std::vector<std::uint32_t>& rows) const;

 private:
  class Authority;

  std::string source_;
  std::unique_ptr<Authority> authority_;
  std::optional<Automaton> automaton_;
  std::optional<AsciiTable> table_;
};

}  // namespace flatproof::pattern
