#pragma once

#include <deque>

#include "compose/assembler.hpp"
#include "read/encoding.hpp"
#include "write/writer.hpp"

namespace flatproof::compose {

using ByteSink = std::function<void(std::string_view bytes)>;

/// A file being written: rows go in, and bytes come out once their totals are known.
class RowStream {
 public:
  RowStream(const plan::Plan& plan, spec::LayoutId layout, ByteSink sink);

  [[nodiscard]] write::Writer& writer() { return writer_; }
  [[nodiscard]] const Assembler& assembler() const { return assembler_; }

  /// The text before the first row.
  void begin(std::string preamble) { text_ = std::move(preamble); }

  /// For a layout with `line_end_in_length`: CRLF takes the place of a row's last two blanks.
  void count_line_end_in_length() { counts_line_end_ = true; }

  /// Its columns that have an `equals` are put right, unless they are pinned.
  void append(Row row);

  /// The same, at far less cost, for a row that is `written` and whose table `Assembler::can_pass`.
  void pass(PlacedRow& placed);

  /// Adds `padding` for as long as a rule at the end of the file wants more rows.
  void finish(const std::optional<Row>& padding);

 private:
  void end_line(std::string& text) const;
  void drain(std::size_t least);

  ByteSink sink_;
  read::Encoder encode_;  // none for UTF-8
  write::Writer writer_;
  Assembler assembler_;
  bool counts_line_end_ = false;
  std::string text_;
  std::deque<std::string>
      tails_;  // for each row that the assembler holds, the rows passed after it
};

/// A control row that repeats at the very end only fills a block, so its number may change.
[[nodiscard]] bool is_padding(const spec::Structure& structure, spec::Structure::StateId id);

}  // namespace flatproof::compose
