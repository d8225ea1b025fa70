#include "fuzz/targets/twin_readers.hpp"

#include <fmt/format.h>

#include "fuzz/targets/targets.hpp"
#include "infer/dialect.hpp"
#include "read/chunks.hpp"
#include "read/frame.hpp"
#include "value/text.hpp"

namespace flatproof::targets {
namespace {

using spec::Framing;

std::string rows_of(const read::Batch& batch, const Framing& framing) {
  std::string all;
  for (const read::Row& row : std::span(batch.rows).first(batch.owned)) {
    all += fmt::format("{} <{}> {} {}", batch.line(row), batch.text(row), row.width,
                       static_cast<int>(row.damage));
    if (framing.format == spec::Format::delimited)
      all += fmt::format(" <{}>", fmt::join(batch.fields(row), "><"));
    all += "\n";
  }
  return all;
}

}  // namespace

void fill(read::Batch& batch, std::string_view text) {
  text.copy(batch.resize_text(text.size()).data(), text.size());
  batch.is_last = true;
}

std::string read_plainly(std::string_view text, const Framing& framing) {
  read::Batch batch;
  fill(batch, text);
  read::frame_plainly(batch, framing);
  return rows_of(batch, framing) + std::to_string(batch.skipped.size());
}

std::string read_in_chunks(std::string_view text, const Framing& framing, std::size_t size,
                           bool looks_ahead) {
  read::Input input(read::open_memory(text));
  read::Chunker chunker(input, framing, looks_ahead, size);
  read::Stitcher stitcher("data", framing, looks_ahead, 1);
  read::Batch batch;
  std::string all;
  std::size_t skipped = 0;
  while (!chunker.done()) {
    chunker.next(batch);
    read::frame(batch, framing);
    stitcher.join(batch);
    all += rows_of(batch, framing);
    skipped += batch.skipped.size();
  }
  return all + std::to_string(skipped);
}

std::vector<Framing> framings() {
  std::vector<Framing> all(9);
  all[1].escape = '\\';
  all[2].quote.reset();
  all[3].separator = ",,";
  all[4].comment = "#";
  all[4].separator = " ";
  all[5].line_end = spec::LineEnd::custom;
  all[5].custom_line_end = "#\n";
  all[6].keeps_empty_rows = true;
  all[6].trims = true;
  all[7].quote.reset();
  all[7].row_end_mark = "\\";
  all[7].continuation = "#,";
  all[8] = all[7];
  all[8].row_starts = {"a,"};
  all.resize(12, infer::as_fixed({}));
  all[10].line_end = all[11].line_end = spec::LineEnd::none;
  all[10].row_length = all[11].row_length = 5;
  all[11].units = spec::Units::bytes;
  return all;
}

void readers(std::string_view input) {
  static const std::vector<Framing> all = framings();
  const Framing& framing = all[take_choice(input, all.size())];
  const std::size_t size = take_choice(input, 256) + 1;
  const bool looks_ahead = take_choice(input, 2) == 1;
  const std::string fast = read_in_chunks(input, framing, size, looks_ahead);
  const std::string plain = read_plainly(input, framing);
  require(fast == plain, printable(fast) + "\nis not\n" + printable(plain));
}

}  // namespace flatproof::targets
