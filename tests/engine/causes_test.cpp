#include <algorithm>
#include <map>
#include <random>

#include <catch2/catch.hpp>
#include <fmt/format.h>

#include "engine/work.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

// Plants single faults of the four kinds in sound files, and counts how they are reported.
using Lines = std::vector<std::string>;

class Random {
 public:
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  template <typename T>
  const T& pick(const std::vector<T>& options) {
    return options[below(options.size())];
  }

 private:
  std::mt19937 engine_{1};
};

struct Score {
  int planted = 0;
  int still_valid = 0;
  int exact = 0;  // one finding, with the right cause and line
};

std::string joined(const Lines& lines) { return fmt::format("{}\n", fmt::join(lines, "\n")); }

class Planter {
 public:
  Random random;
  std::map<std::pair<std::string, std::string>, Score> scores;

  void judge(const std::string& name, const plan::Plan& plan, const Lines& lines,
             const std::string& code, std::size_t line, bool may_stay_valid = false) {
    const Checked checked = check(plan, {joined(lines)}, {.threads = 1});
    Score& score = scores[{code, name}];
    ++score.planted;
    INFO(joined(lines));
    if (!may_stay_valid) REQUIRE(checked.summary.errors > 0);
    score.still_valid += checked.findings.empty() ? 1 : 0;
    const bool exact = checked.brief() == fmt::format("{}@{}", code, line + 1);
    score.exact += exact ? 1 : 0;
    if (!exact && !checked.findings.empty() && std::getenv("FLATPROOF_SHOW_MISSES") != nullptr) {
      fmt::print("{} {}@{}\n{}\n{}", name, code, line + 1, lines[line], checked.everything());
    }
  }

  static void require_sound(const plan::Plan& plan, const Lines& lines) {
    const Checked checked = check(plan, {joined(lines)}, {.threads = 1});
    INFO(joined(lines) << checked.everything());
    REQUIRE(checked.findings.empty());
  }
};

struct TableOfLine : engine::Observer {
  std::map<std::size_t, spec::TableId> tables;

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> /*record*/) override {
    const engine::RowView view(work.typed, index);
    if (view.sound()) tables.try_emplace(work.typed.batch.line(view.row()) - 1, view.table_id());
  }
};

/// A fixed-width sample, with the table of each line.
struct Fixed {
  std::string name;
  plan::Plan plan;
  Lines lines;
  TableOfLine typed;

  Fixed(std::string label, const std::string& spec, const fs::path& sample)
      : name(std::move(label)), plan(spec::load(spec)) {
    std::string text = read_file(sample);
    std::erase(text, '\r');
    lines = split(text, '\n');
    Planter::require_sound(plan, lines);
    check(plan, {text}, {.threads = 1, .observer = &typed});
  }

  [[nodiscard]] const spec::Table& table(std::size_t line) const {
    return plan.spec.table(typed.tables.at(line));
  }
};

/// One column gains or loses a character of its padding, and something filled comes after it.
void plant_shift(Planter& planter, const Fixed& file) {
  while (true) {
    const std::size_t line = planter.random.below(file.lines.size());
    const spec::Table& table = file.table(line);
    spec::Column column = planter.random.pick(table.columns);
    for (const spec::Table& inner : file.plan.spec.tables) {
      if (!table.has_segments || !inner.is_embedded() || planter.random.below(8) == 0) continue;
      column = planter.random.pick(inner.columns);
      column.span.offset +=
          inner.segments.offset +
          inner.row_length * to_u32(planter.random.below(inner.segments.width / inner.row_length));
    }
    Lines lines = file.lines;
    std::string& row = lines[line];
    const bool moves_data = row.find_first_not_of(' ', column.span.end()) != std::string::npos;
    if (column.absent || !moves_data || !is_ascii(row) ||
        column.span.end() <= table.starts_with.size())
      continue;
    const std::size_t at =
        column.padding == spec::Padding::after ? column.span.end() - 1 : column.span.offset;
    if (at < table.starts_with.size()) continue;
    if (planter.random.below(2) == 0) {
      row.insert(column.span.end(), " ");
    } else if (row[at] == ' ' || (row[at] == '0' && column.padding == spec::Padding::none)) {
      row.erase(at, 1);
    } else {
      continue;
    }
    return planter.judge(file.name, file.plan, lines, "OFF_BY_ONE", line);
  }
}

/// One digit of one control total changes.
void plant_wrong_total(Planter& planter, const Fixed& file) {
  while (true) {
    const std::size_t line = planter.random.below(file.lines.size());
    const plan::Rule& rule = planter.random.pick(file.plan.rules);
    if (rule.code->name != "TRAILER_MISMATCH" || rule.table != file.typed.tables.at(line) ||
        rule.severity != Severity::error)
      continue;
    const spec::Span span = file.table(line).columns[rule.columns[0]].span;
    Lines lines = file.lines;
    char& digit = lines[line][span.offset + planter.random.below(span.width)];
    if (!is_digit(digit)) continue;
    digit = static_cast<char>('0' + (digit - '0' + 1 + planter.random.below(9)) % 10);
    return planter.judge(file.name, file.plan, lines, "TRAILER_MISMATCH", line, true);
  }
}

constexpr const char* kOrders = R"toml(
  format = "delimited"
  separator = "|"
  structure = "order+ trailer"
  [[table]]
  name = "order"
  columns = [{ name = "id", required = true, pattern = 'O\d+' }, "note", { name = "due", type = "date" }, "path",
             { name = "quantity", type = "integer" }, "item", { name = "price", type = "decimal", required = true }]
  [[table]]
  name = "trailer"
  starts_with = "T|"
  columns = ["mark", { name = "count", type = "integer", equals = "count(order)" }])toml";

constexpr const char* kStaff = R"(
  format = "delimited"
  [[table]]
  name = "person"
  columns = [{ name = "id", required = true, pattern = 'O\d+' }, "middle_name", { name = "born", type = "date" }, "address",
             { name = "hours", type = "integer" }, "title", { name = "pay", type = "decimal", required = true }])";

/// Both layouts have text in the odd fields. Sound values lean on quotes, separators and line ends.
struct Delimited {
  std::string name;
  plan::Plan plan;
  std::string separator;
  bool has_escape;

  [[nodiscard]] std::vector<Lines> rows(Random& random, bool plain) const {
    const std::string quote = has_escape ? "\\\"" : "\"\"";
    Lines texts{"", "", "Ann", "blue pipe", "Zoë"};
    if (!plain)
      texts.insert(texts.end(), {"\"a" + separator + " b\"", "\"5" + quote + " nail\"",
                                 has_escape ? "C:\\\\dir" : "C:\\dir"});
    std::vector<Lines> all(3 + random.below(6));
    for (Lines& row : all) {
      row = {fmt::format("O{}", random.below(999)), random.pick(texts),
             random.pick(Lines{"", "2025-01-31"}),  random.pick(texts),
             random.pick(Lines{"", "7", "40"}),     random.pick(texts),
             fmt::format("{}.50", random.below(99))};
    }
    return all;
  }

  [[nodiscard]] Lines written(const std::vector<Lines>& all) const {
    Lines lines;
    for (const Lines& row : all) lines.push_back(fmt::to_string(fmt::join(row, separator)));
    if (separator == "|") lines.push_back(fmt::format("T|{}", all.size()));
    return lines;
  }
};

void plant_collapse(Planter& planter, const Delimited& file) {
  while (true) {
    std::vector<Lines> rows = file.rows(planter.random, false);
    Planter::require_sound(file.plan, file.written(rows));
    const std::size_t line = planter.random.below(rows.size());
    const std::size_t field = 1 + planter.random.below(5);
    if (!rows[line][field].empty()) continue;
    if (planter.random.below(2) == 0) {
      std::erase(rows[line], "");
    } else {
      rows[line].erase(rows[line].begin() + static_cast<std::ptrdiff_t>(field));
    }
    return planter.judge(file.name, file.plan, file.written(rows), "COLLAPSED_FIELD", line);
  }
}

void plant_misread(Planter& planter, const Delimited& file) {
  std::vector<Lines> rows = file.rows(planter.random, true);
  const std::size_t line = planter.random.below(rows.size() - 1);
  const std::size_t field = 1 + 2 * planter.random.below(3);
  const Lines traps =
      file.has_escape ? Lines{"C:\\dir\\", R"("C:\dir\")", R"("say ""hi""")", "5\" pipe", "\"open"}
                      : Lines{"a\\" + file.separator + "b", R"("say \"hi\"")", "\"big\" pipe",
                              "5\" pipe", "\"open"};
  rows[line][field] = planter.random.pick(traps);
  if (rows[line][field] == "\"open")
    rows[line + 1 + planter.random.below(rows.size() - line - 1)][1 + 2 * planter.random.below(3)] =
        "12\"";
  planter.judge(file.name, file.plan, file.written(rows), "ESCAPE_MISREAD", line);
}

TEST_CASE("planted faults are reported as one finding with the right cause and line") {
  Planter planter;
  const auto plant_in_fixed = [&](const Fixed& file) {
    for (int i = 0; i < 500; ++i) plant_shift(planter, file);
    for (int i = 0; i < 400; ++i) plant_wrong_total(planter, file);
  };
  for (const std::string name : {"nacha", "aba", "efw2", "irs1099", "cnab240", "cpa005"}) {
    plant_in_fixed({name, name, root() / "fixtures" / "builtin" / (name + ".txt")});
  }
  plant_in_fixed({"payroll", root() / "rules" / "payroll.toml",
                  root() / "fixtures" / "payroll" / "sound.dat"});
  const auto plant_in_delimited = [&](const Delimited& file) {
    for (int i = 0; i < 800; ++i) plant_collapse(planter, file);
    for (int i = 0; i < 800; ++i) plant_misread(planter, file);
  };
  plant_in_delimited({"pipes, with a trailer", plan_of(kOrders), "|", false});
  plant_in_delimited(
      {"pipes, with an escape", plan_of(std::string("escape = '\\'\n") + kOrders), "|", true});
  plant_in_delimited({"commas", plan_of(kStaff), ",", false});

  std::string table =
      "| Cause | Layout | Planted | Still valid | One finding, right cause and line "
      "|\n|---|---|--:|--:|--:|\n";
  Score all;
  const auto add_row = [&](const std::string& code, const std::string& name, const Score& score) {
    table +=
        fmt::format("| {} | {} | {} | {} | {:.1f}% |\n", code, name, score.planted,
                    score.still_valid, 100.0 * score.exact / (score.planted - score.still_valid));
  };
  for (const auto& [key, score] : planter.scores) {
    add_row("`" + key.first + "`", key.second, score);
    all = {all.planted + score.planted, all.still_valid + score.still_valid,
           all.exact + score.exact};
  }
  add_row("All", "", all);
  CHECK(all.planted >= 10'000);
  CHECK(all.exact * 100 >= (all.planted - all.still_valid) * 95);

  const fs::path page = root() / "docs" / "causes.md";
  const std::string text = read_file(page);
  check_golden(page, text.substr(0, text.find("| Cause | Layout |")) + table);
}

}  // namespace
}  // namespace flatproof::tests
