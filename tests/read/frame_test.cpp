#include "read/frame.hpp"

#include <numeric>

#include <fmt/format.h>
#include <hwy/targets.h>

#include "fuzz/targets/twin_readers.hpp"
#include "infer/dialect.hpp"
#include "read/chunks.hpp"
#include "read/cut.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/text.hpp"

namespace flatproof::tests {
namespace {

using spec::Framing;

using targets::fill;
using targets::framings;
using targets::read_in_chunks;
using targets::read_plainly;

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
      "abc,",      "\"a,b\",", "1234567890123,", "\"\",",          ",", "x\n",
      "\"q\"\r\n", "é,",       "\"a\nb\"\n",     R"("a"",""""b",)"};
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
    for (int field = 0; field < 9000; ++field) text += field % 7 == 0 ? R"("a,""b",)" : "x,";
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
      read::frame(batch, fixed ? infer::as_fixed({}) : Framing());

      std::vector<std::uint32_t> rows(batch.rows.size());
      std::ranges::iota(rows, 0U);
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
