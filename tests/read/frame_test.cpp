#include "read/frame.hpp"

#include <numeric>

#include <fmt/format.h>
#include <hwy/targets.h>

#include "read/chunks.hpp"
#include "read/cut.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/text.hpp"

namespace flatproof::tests {
namespace {

using spec::Framing;

void fill(read::Batch& batch, const std::string& text) {
  text.copy(batch.resize_text(text.size()).data(), text.size());
  batch.is_last = true;
}

/// All that later stages can learn of a batch's rows.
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

std::string read_plainly(const std::string& text, const Framing& framing) {
  read::Batch batch;
  fill(batch, text);
  read::frame_plainly(batch, framing);
  return rows_of(batch, framing) + std::to_string(batch.skipped.size());
}

std::string read_in_chunks(const std::string& text, const Framing& framing, std::size_t size,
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

Framing fixed_width() {
  Framing framing;
  framing.format = spec::Format::fixed;
  framing.separator.clear();
  framing.quote.reset();
  return framing;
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
  all.resize(12, fixed_width());
  all[10].line_end = all[11].line_end = spec::LineEnd::none;
  all[10].row_length = all[11].row_length = 5;
  all[11].units = spec::Units::bytes;
  return all;
}

template <typename Body>
void on_every_simd_target(Body body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    INFO(hwy::TargetName(target));
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("the fast reader agrees with the plain one, on every SIMD target and at any chunk size") {
  const std::vector<Framing> all = framings();
  const std::vector<std::string> wild{"a",  "a,",   ",", "\"", "\"\"", "\\", "\r",
                                      "\n", "\r\n", " ", "#",  "#,",   "é",  "\xFF"};
  const std::vector<std::string> tame{
      "abc,", "\"a,b\",", "1234567890123,", "\"\",", ",", "x\n", "\"q\"\r\n", "é,", "\"a\nb\"\n"};
  on_every_simd_target([&] {
    holds(1200, [&] {
      const Framing& framing = all[*between(0, static_cast<int>(all.size()) - 1)];
      const std::string text = *text_of(tame, 0.5) + *text_of(wild, 0.3) + *text_of(tame, 0.5);
      const auto chunk_size = *rc::gen::element<std::size_t>(1, 2, 3, 17, 64, 65, 1000);
      RC_ASSERT(read_in_chunks(text, framing, chunk_size, *rc::gen::arbitrary<bool>()) ==
                read_plainly(text, framing));
    });
  });
}

TEST_CASE("they agree on every short string of the characters that matter, across a block's edge") {
  const std::string alphabet = "a,\"\\\r\n";
  const std::vector<Framing> all = framings();
  std::vector<std::string> texts{""};
  for (std::size_t i = 0; texts[i].size() < 5; ++i) {
    for (const char c : alphabet) texts.push_back(texts[i] + c);
  }
  for (const Framing& framing : std::span(all).first(2)) {
    for (const std::string& text : texts) {
      const std::string at_edge = std::string(60, 'a') + "," + text;
      REQUIRE(read_in_chunks(text, framing, 1, true) == read_plainly(text, framing));
      REQUIRE(read_in_chunks(at_edge, framing, 100, false) == read_plainly(at_edge, framing));
    }
  }
}

TEST_CASE("they agree on rows longer than the scanner's stretch") {
  std::string text;
  for (int row = 0; row < 4; ++row) {
    for (int field = 0; field < 9000; ++field) text += field % 7 == 0 ? "\"a,b\"," : "x,";
    text += "\r\n";
  }
  on_every_simd_target(
      [&] { CHECK(read_in_chunks(text, {}, read::kChunkSize, false) == read_plainly(text, {})); });
}

TEST_CASE("fields that are written with quotes read back the same") {
  holds(1000, [] {
    const auto field = text_of({"a", ",", "\"", "\n", "\r", " ", "\\"}, 0.08);
    const std::vector<std::string> fields{"x" + *field, *field, *field};
    std::vector<std::string> written;
    for (const std::string& each : fields) {
      written.emplace_back("\"");
      for (const char c : each) written.back().append(c == '"' ? 2 : 1, c);
      written.back() += '"';
    }
    read::Batch batch;
    fill(batch, fmt::format("{}\n", fmt::join(written, ",")));
    read::frame(batch, {});
    RC_ASSERT(batch.rows.size() == 1U);
    RC_ASSERT(std::ranges::equal(batch.fields(batch.rows[0]), fields));
  });
}

TEST_CASE("a column is cut as each of its fields would be alone") {
  on_every_simd_target([] {
    holds(400, [] {
      const bool fixed = *rc::gen::arbitrary<bool>();
      const auto padding = static_cast<spec::Padding>(*between(0, 3));
      const spec::Span span{to_u32(*between(0, 3)), *rc::gen::element(1U, 5U, 16U, 17U, 64U, 70U)};
      const std::string wide(70, ' ');
      read::Batch batch;
      fill(batch, fixed
                      ? *text_of({"a", "  ", " ", "\t", "é", wide + "\n", "b" + wide + "\n", "\n"})
                      : *text_of({"a,b\n", "a,\n", "a, \n", "a,\"\"\n", "a,\" \"\n", "a,\"b\"\n",
                                  "a,\"\"\"\"\n", "a,\u00A0\n"}));
      read::frame(batch, fixed ? fixed_width() : Framing());

      std::vector<std::uint32_t> rows(batch.rows.size());
      std::iota(rows.begin(), rows.end(), 0U);
      std::vector<std::pair<std::uint32_t, std::string_view>> expected;
      for (const std::uint32_t row : rows) {
        const auto text = fixed ? read::unpadded(batch.slice(batch.rows[row], span), padding)
                                : batch.field(batch.rows[row], 1);
        if (!is_blank(text)) expected.emplace_back(row, text);
      }
      read::RowSet set;
      fixed ? set.assign_fixed(batch, rows, span.end()) : set.assign_delimited(batch, rows);
      std::vector<Cell> cells(rows.size());
      cells.resize(fixed ? cut_span(set, span, padding, cells.data())
                         : cut_field(set, 1, cells.data()));
      RC_ASSERT(std::ranges::equal(
          cells, expected, {}, [](const Cell& cell) { return std::pair(cell.row, cell.text()); }));
    });
  });
}

}  // namespace
}  // namespace flatproof::tests
