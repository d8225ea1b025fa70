#pragma once

#include "engine/checker.hpp"
#include "engine/work.hpp"
#include "reports/output.hpp"

namespace flatproof::reports {

/// Appends a sound row as a line. Several threads call it at once.
using RowFormat = std::function<void(const engine::RowView& row, std::string& out)>;

/// Fills `work.output`. The rows inside a row are part of its text.
void format_rows(engine::Work& work, const RowFormat& format);

/// Writes every row that can be read as a line of text, but for those of skipped records.
class TextRows : public engine::RowWriter {
 public:
  /// `verdicts` are those of an earlier reading.
  TextRows(RowFormat format, Output& output, engine::Verdicts verdicts)
      : format_(std::move(format)), output_(output), verdicts_(std::move(verdicts)) {}

  void format(engine::Work& work) const override { format_rows(work, format_); }
  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override;

 private:
  RowFormat format_;
  Output& output_;
  engine::Verdicts verdicts_;
  std::uint32_t first_unwritten_ = 0;
};

}  // namespace flatproof::reports
