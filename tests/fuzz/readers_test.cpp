// Parsers as people write them, each with one fault or with none.
#include <algorithm>

#include <absl/strings/str_split.h>
#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "fuzz/fuzz.hpp"
#include "tests/support/harness.hpp"
#include "value/text.hpp"

namespace flatproof::tests {
namespace {

using fuzz::Answer;

std::string line_of(const std::string& table, const Names& names, const Names& values) {
  nlohmann::json row{{"table", table}, {"values", nlohmann::json::object()}};
  for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i)
    row["values"][names[i]] = values[i];
  return row.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

struct CsvParser {
  char separator = ',';
  char quote = '"';
  char escape = '\0';
  bool doubles_quotes = true;
  bool drops_empty_fields = false;
  bool breaks_at_every_line_end = false;
  bool trims = false;
  bool skips_header = true;
  bool drops_accents = false;
  std::size_t longest = 10'000;
  Names names{};
  std::string table{};

  [[nodiscard]] std::vector<Names> rows_in(const std::string& text) const {
    std::vector<Names> rows{{""}};
    bool in_quotes = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char c = text[i];
      if (c == escape || (in_quotes && doubles_quotes && c == quote && text[i + 1] == quote)) {
        rows.back().back() += text[++i];
      } else if (c == quote) {
        in_quotes = !in_quotes;
      } else if (c == '\n' && (!in_quotes || breaks_at_every_line_end)) {
        rows.push_back({""});
        in_quotes = false;
      } else if (c == separator && !in_quotes) {
        rows.back().emplace_back();
      } else if (!drops_accents || to_byte(c) < 0x80) {
        rows.back().back() += c;
      }
    }
    if (rows.back() == Names{""}) rows.pop_back();
    return rows;
  }

  Answer operator()(const std::string& text) const {
    std::vector<Names> rows = rows_in(text);
    std::string output;
    for (Names& row : std::span(rows).subspan(skips_header ? 1 : 0)) {
      if (drops_empty_fields) std::erase(row, "");
      for (std::string& field : row)
        field = std::string(first_characters(trims ? trim(field) : field, longest));
      output += line_of(table, names, row);
    }
    return {Answer::Ending::accepted, output};
  }
};

struct PayrollParser {
  std::array<std::size_t, 10> bounds{1, 9, 0, 10, 10, 40, 40, 50, 1, 9};  // of each column in turn
  bool counts_bytes = false;
  bool trims = true;
  bool needs_trailer = true;
  bool compares_count = true;
  std::size_t counts_too = 0;
  bool takes_surplus = false;

  Answer operator()(const std::string& text) const {
    const Names lines = absl::StrSplit(text, '\n', absl::SkipEmpty());
    const auto cut = [&](std::string_view line, std::size_t column) {
      const auto first = [&](std::size_t count) {
        return counts_bytes ? line.substr(0, count) : first_characters(line, count);
      };
      const std::string_view field =
          first(bounds[2 * column + 1]).substr(first(bounds[2 * column]).size());
      return std::string(trims ? trim(field) : field);
    };
    const bool has_trailer = lines.size() > 1 && lines.back().size() == 9 && lines.back()[0] == 'T';
    const Decimal stated = has_trailer ? parse_number(lines.back().substr(1)) : Decimal::of(0);
    const Decimal count = Decimal::of(lines.size() - 2 + counts_too);
    const bool adds_up = has_trailer && (stated == count || (takes_surplus && stated < count));
    if (has_trailer ? compares_count && !adds_up : needs_trailer)
      return {Answer::Ending::refused, "", "exits with 1"};
    std::string output = line_of("header", {"run_date"}, {cut(lines[0], 0)});
    for (std::size_t i = 1; i + 1 < lines.size(); ++i)
      output += line_of("detail", {"worker_id", "last_name", "pay_rate"},
                        {cut(lines[i], 1), cut(lines[i], 2), cut(lines[i], 3)});
    return {Answer::Ending::accepted,
            output + line_of("trailer", {"count"}, {cut(lines.back(), 4)})};
  }
};

struct Suspect {
  std::string fault;
  std::string layout;
  fuzz::Command parser;
  std::string code;  // none for a right one
};

std::vector<Suspect> suspects() {
  std::vector<Suspect> all;
  const auto csv = [&](const char* fault, const std::string& layout, const char* code,
                       void (*change)(CsvParser&)) {
    const spec::Spec spec = spec::load(root() / "layouts" / layout);
    CsvParser parser{.separator = spec.layouts[0].framing.separator[0],
                     .quote = spec.layouts[0].framing.quote.value_or('\0'),
                     .table = spec.table(0).name};
    for (const spec::Column& column : spec.table(0).columns) parser.names.push_back(column.name);
    change(parser);
    all.push_back({fault, layout, parser, code});
  };
  csv("none", "workers.toml", "", [](CsvParser&) {});
  csv("none", "journal.toml", "", [](CsvParser&) {});
  csv("split() drops empty fields", "journal.toml", "COLLAPSED_FIELD",
      [](CsvParser& parser) { parser.drops_empty_fields = true; });
  csv("drops empty fields after unquoting", "workers.toml", "COLLAPSED_FIELD",
      [](CsvParser& parser) { parser.drops_empty_fields = true; });
  csv("knows no quotes", "workers.toml", "ESCAPE_MISREAD",
      [](CsvParser& parser) { parser.quote = '\0'; });
  csv("takes a backslash for an escape", "workers.toml", "ESCAPE_MISREAD",
      [](CsvParser& parser) { parser.escape = '\\'; });
  csv("takes a backslash for an escape", "journal.toml", "ESCAPE_MISREAD",
      [](CsvParser& parser) { parser.escape = '\\'; });
  csv("takes a quote for one", "journal.toml", "ESCAPE_MISREAD",
      [](CsvParser& parser) { parser.quote = '"'; });
  csv("knows no doubled quotes", "workers.toml", "ESCAPE_MISREAD",
      [](CsvParser& parser) { parser.doubles_quotes = false; });
  csv("reads a line at a time", "workers.toml", "ESCAPE_MISREAD",
      [](CsvParser& parser) { parser.breaks_at_every_line_end = true; });
  csv("trims data", "workers.toml", "READER_MISMATCH",
      [](CsvParser& parser) { parser.trims = true; });
  csv("loads the header", "journal.toml", "READER_MISMATCH",
      [](CsvParser& parser) { parser.skips_header = false; });
  csv("drops accents", "journal.toml", "READER_MISMATCH",
      [](CsvParser& parser) { parser.drops_accents = true; });
  csv("cuts long values", "journal.toml", "READER_MISMATCH",
      [](CsvParser& parser) { parser.longest = 255; });
  csv("swaps debit and credit", "journal.toml", "READER_MISMATCH",
      [](CsvParser& parser) { std::swap(parser.names[5], parser.names[6]); });

  const auto fixed = [&](const std::string& fault, const char* code, const PayrollParser& parser) {
    all.push_back({fault, "payroll.toml", parser, code});
  };
  fixed("none", "", {});
  fixed("counts bytes", "OFF_BY_ONE", {.counts_bytes = true});
  fixed("keeps padding", "READER_MISMATCH", {.trims = false});
  fixed("ignores the trailer's count", "TRAILER_MISMATCH", {.compares_count = false});
  fixed("takes more rows than the trailer counts", "TRAILER_MISMATCH", {.takes_surplus = true});
  fixed("needs no trailer", "TRUNCATED", {.needs_trailer = false});
  fixed("counts the header and the trailer", "READER_THROWS", {.counts_too = 2});
  for (std::size_t bound = 0; bound < PayrollParser().bounds.size(); ++bound) {
    for (const int by : {-1, 1}) {
      PayrollParser parser;
      const bool ends_row = bound == 1 || bound == 7 || bound == 9;
      // Past the ends of a row there is nothing to pick up.
      if ((parser.bounds[bound] == 0 && by < 0) || (ends_row && by > 0)) continue;
      parser.bounds[bound] += by;
      fixed("bound " + std::to_string(bound) + " is off by " + std::to_string(by), "OFF_BY_ONE",
            parser);
    }
  }
  return all;
}

TEST_CASE(
    "faulty parsers are caught in 100 runs with small reproducers, and their right twins are "
    "cleared") {
  const std::vector<Suspect> all = suspects();
  CHECK(all.size() - std::ranges::count(all, "", &Suspect::code) >= 20);
  for (const Suspect& suspect : all) {
    const plan::Plan plan(spec::load(root() / "layouts" / suspect.layout));
    for (const std::uint64_t seed : {1, 2}) {
      const std::vector<fuzz::Failure> failures =
          fuzz::fuzz_readers(plan, seed, 100, suspect.parser);
      std::string said;
      for (const fuzz::Failure& failure : failures)
        said += failure.kind + ": " + failure.finding.wording.message.text(Reveal::values) + "\n" +
                failure.files[0];
      INFO(suspect.layout << ", seed " << seed << ": " << suspect.fault << "\n" << said);
      CHECK(failures.empty() == suspect.code.empty());
      for (const fuzz::Failure& failure : failures) {
        CHECK(failure.finding.code == suspect.code);
        const Checked checked = check(plan, failure.files);
        CHECK(checked.summary.records <= 3);
        if (suspect.code != "TRUNCATED" && suspect.code != "TRAILER_MISMATCH")
          CHECK(checked.findings.empty());
      }
    }
  }
}

TEST_CASE("what is generated for any spec reads back the same") {
  for (const std::string& path : all_specs()) {
    const auto failures = fuzz::fuzz_readers(plan::Plan(spec::load(path)), 1, 100, {});
    INFO(path << (failures.empty() ? ""
                                   : failures[0].finding.wording.message.text(Reveal::values) +
                                         "\n" + failures[0].files[0]));
    CHECK(failures.empty());
  }
}

}  // namespace
}  // namespace flatproof::tests
