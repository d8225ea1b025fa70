#include "read/chunks.hpp"

#include <ranges>

#include <fmt/core.h>

#include "read/frame.hpp"
#include "value/error.hpp"
#include "value/text.hpp"

namespace flatproof::read {
namespace {

/// Where the last line of `text` starts, be it whole or not.
std::size_t last_line_start(std::string_view text, const spec::Framing& framing) {
  if (framing.line_end == spec::LineEnd::usual) return text.find_last_of("\r\n") + 1;
  const std::size_t at = text.rfind(framing.custom_line_end);
  return at == std::string_view::npos ? 0 : at + framing.custom_line_end.size();
}

}  // namespace

void Chunker::next(Batch& batch) {
  const std::span<char> room = batch.resize_text(tail_.size() + chunk_size_);
  batch.carried = to_u32(tail_.copy(room.data(), tail_.size()));
  const std::size_t size = input_.read(room.subspan(tail_.size()));
  batch.resize_text(tail_.size() + size);
  batch.is_last = done_ = size < chunk_size_;
  const std::string_view tail = batch.text().substr(guess_next_start(batch.text()));
  tail_ = tail.size() <= kChunkSize ? tail : "";
}

std::size_t Chunker::guess_next_start(std::string_view text) const {
  if (framing_.line_end == spec::LineEnd::none) {
    const bool in_bytes = framing_.units == spec::Units::bytes && framing_.encoding == "utf-8";
    const std::size_t size = in_bytes ? text.size() : count_characters(text);
    // The plain reader holds back a row that ends in the last few bytes.
    const std::size_t rows = (size - std::min<std::size_t>(size, 4)) / framing_.row_length;
    std::size_t left = size - (rows - (looks_ahead_ && rows > 0 ? 1 : 0)) * framing_.row_length;
    std::size_t start = text.size();
    while (left > 0) left -= in_bytes || !is_continuation(text[start - 1]) ? 1 : 0, --start;
    return start;
  }
  const std::size_t start = last_line_start(text, framing_);
  if (!looks_ahead_ || start == 0) return start;
  text = text.substr(0, start);
  const std::size_t usual_size = text.ends_with("\r\n") ? 2 : 1;
  text.remove_suffix(framing_.custom_line_end.empty() ? usual_size
                                                      : framing_.custom_line_end.size());
  return last_line_start(text, framing_);
}

void Stitcher::join(Batch& batch) {
  if (batch.text().substr(0, batch.carried) != tail_) {
    tail_ += batch.text().substr(batch.carried);
    // Framing a long row again for each chunk would be quadratic, so wait until it has doubled.
    if (!batch.is_last && tried_at_ > kChunkSize && tail_.size() < 2 * tried_at_) {
      batch.rows.clear();
      batch.skipped.clear();
      batch.owned = 0;
      return;
    }
    tail_.copy(batch.resize_text(tail_.size()).data(), tail_.size());
    frame(batch, framing_);
  }
  batch.first_line = line_;
  if (gap_ > 0 && !batch.rows.empty()) {
    for (Row& row : batch.rows | std::views::drop(1)) row.line += gap_;
    for (SkippedLine& skipped : batch.skipped) skipped.line += gap_;
    batch.lines += gap_;
  }
  if (batch.text_size > spec::kLongestRow) refuse_long_rows(batch);
  if (!batch.is_last) keep_tail(batch);
}

void Stitcher::keep_tail(Batch& batch) {
  tail_.clear();
  line_ += batch.lines;
  if (looks_ahead_ && !batch.rows.empty()) hold_last_row(batch);
  tail_ += batch.text().substr(batch.framed);
  tried_at_ = tail_.size();
}

/// Where a row ends can depend on the skipped lines after it, as when its quote is never closed. So
/// they are held with it, unless there are so many that memory would grow with them.
void Stitcher::hold_last_row(Batch& batch) {
  const Row& held = batch.rows[--batch.owned];
  const std::string_view from = batch.text().substr(0, batch.framed).substr(held.begin - kPadding);
  const std::size_t extent = held.size + line_end_size(from.substr(held.size), framing_);
  line_ = batch.line(held);
  if (from.size() - extent <= kChunkSize) {
    tail_ = from;
    std::erase_if(batch.skipped, [&](const SkippedLine& each) { return each.line > held.line; });
    if (batch.owned > 0) gap_ = 0;
    return;
  }
  tail_ = from.substr(0, extent);
  gap_ = batch.lines - held.line -
         (framing_.line_end == spec::LineEnd::none ? 1 : count_line_ends(tail_, framing_));
  // With lines cut out after it, a lone CR could meet an LF and become one line end with it.
  if (framing_.line_end == spec::LineEnd::usual && tail_.ends_with('\r')) tail_ += '\n';
}

void Stitcher::refuse_long_rows(const Batch& batch) const {
  const auto refuse = [&](std::uint64_t line) {
    const bool fixed = framing_.format == spec::Format::fixed;
    throw Error(fmt::format("{}:{}: the row is longer than the limit of 8 MiB", name_, line),
                fixed ? "if the file has no line ends, set line_end = \"none\""
                      : "if the file has an unusual line end, set `line_end`");
  };
  for (const Row& row : batch.rows) {
    if (row.size > spec::kLongestRow) refuse(batch.line(row));
  }
  // An open quote is given up at the limit, so what is still unframed well past it is one line.
  if (batch.text_size - batch.framed > spec::kLongestRow + kChunkSize) refuse(line_ + batch.lines);
}

}  // namespace flatproof::read
