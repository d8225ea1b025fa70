#include "analyze/diff.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "engine/work.hpp"
#include "plan/table_logic.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"
#include "value/random.hpp"

namespace flatproof::tests {
namespace {

using analyze::Verdict;
using Row = std::array<std::string, 3>;

constexpr const char* kLayout = R"(format = "delimited"
  keep_empty_rows = true
  [[table]]
  name = "t"
  columns = ["a", "b", { name = "n", type = "decimal" }]
)";

std::string some_condition(Random& random, int depth) {
  static const Names atoms{"a = 'A'",
                           "b = 'B'",
                           "b != ''",
                           "a in ('A', '1', 'AB')",
                           "blank(b)",
                           "filled(n)",
                           "n > 10",
                           "n >= 10",
                           "n <= 1.5",
                           "-1 < n",
                           "n = 0",
                           "starts_with(a, 'A')",
                           "ends_with(b, '1')",
                           "contains(a, '-')",
                           "length(a) > 2",
                           "length(b) = 1",
                           "left(a, 1) = '1'",
                           "part(a, 2, 2) = 'B'",
                           "matches(b, '[AB]+')",
                           "a < 'B'",
                           "coalesce(n, 0) < 10",
                           "if(b = 'B', n, 11) > 10",
                           "coalesce(a, b) = 'A'",
                           "n in (0, 10)"};
  if (depth == 0 || random.one_in(2)) return random.pick(atoms);
  const std::string left = some_condition(random, depth - 1);
  if (random.one_in(4)) return "not (" + left + ")";
  return fmt::format("({}) {} ({})", left, random.one_in(2) ? "and" : "or",
                     some_condition(random, depth - 1));
}

std::string some_rule(Random& random) {
  static const std::vector<std::pair<const char*, Names>> checks{
      {"REQUIRED", {}},
      {"MAX_SIZE", {"1", "2", "3", "10"}},
      {"EXACT_SIZE", {"1", "3", "10"}},
      {"REGEX",
       {R"('[0-9]{3}')", R"('\d\d\d')", R"('\d+')", "'[A-Z]+'", "'(?i)[a-z]+'", "'A.*'", "'[^-]*'",
        R"('\d{4}-\d\d-\d\d')", "'A|B|AB'", "'.?.?'", "'(A|1)*'"}},
      {"IN_LIST",
       {R"(["A", "B"])", R"(["A", "AB", "B"])", R"(["1", "123"])", R"(["A", "1", "é"])"}},
      {"ALLOWED_CHARACTERS", {"'numeric'", "'money'"}},
      {"TYPE", {"'integer'", "'decimal'", "'boolean'", "'date'"}},
      {"DATE", {"'YYYY-MM-DD'", "'YYYY-M-D'"}},
      {"DEPENDENT_FIELD_NON_NULL", {"'b'", "'n'"}},
      {"DEPENDENT_FIELD_NULL", {"'a'", "'n'"}},
      {"REQUIRED_ANY", {"['a', 'b']", "['b', 'n']"}},
      {"ASSERT", {}},
      {"ASSERT", {}}};
  const auto& [check, parameters] = random.pick(checks);
  std::string rule =
      fmt::format("[[rule]]\ncolumn = '{}'\ncheck = '{}'\n", "aaabbn"[random.below(6)], check);
  if (!parameters.empty()) rule += "parameter = " + random.pick(parameters) + "\n";
  if (check == std::string("ASSERT")) rule += "parameter = \"" + some_condition(random, 2) + "\"\n";
  if (random.one_in(5)) rule += "when = \"" + some_condition(random, 1) + "\"\n";
  return rule + (random.one_in(7) ? "severity = 'warning'\n" : "");
}

std::vector<Row> all_rows() {
  std::vector<Row> rows;
  for (const char* a : {"", "A", "B", "AB", "ab", "é", "1", "123", "1.5", "-1", "A-1", "true",
                        "2024-02-29", "2025-02-29", "2025-1-1", "12345678901"}) {
    for (const char* b : {"", "A", "B", "1", "123", "x1", "2024-02-29"}) {
      for (const char* n : {"", "0", "1.5", "10", "100", "-1", "x"}) rows.push_back({a, b, n});
    }
  }
  return rows;
}

/// Each row's worst severity, by the whole engine.
std::vector<Severity> judge(const plan::Plan& plan, const std::vector<Row>& rows) {
  struct Worst : engine::Observer {
    std::vector<Severity> severities;

    void row(const engine::Work& work, std::uint32_t index,
             std::optional<std::uint64_t> /*record*/) override {
      Severity& worst = severities.emplace_back(Severity::off);
      for (const engine::Fault& fault : work.faults_of(index))
        worst = std::max(worst, fault.kind == engine::Fault::Kind::rule
                                    ? work.file().plan.rules[fault.subject].severity
                                    : Severity::error);
    }
  } worst;
  std::string text;
  for (const Row& row : rows) {
    for (const std::string& field : row)
      text.append("\"").append(field).append(&field == &row.back() ? "\"\n" : "\",");
  }
  NoFindings ignored;
  engine::Input input{"rows", read::open_memory(text)};
  engine::Checker(plan, ignored, {.threads = 1, .observer = &worst}).check({&input, 1});
  return worst.severities;
}

/// A witness gives the fields that fail. The others are filled in so that they pass.
void add_witness(const plan::Plan& passing, const analyze::Change& change,
                 const analyze::Witness& witness, std::vector<Row>& rows) {
  logic::Claims claims;
  plan::TableLogic logic(claims, passing, 0);
  const auto variable_of = [&](const std::string& name) {
    return logic.row.variable(*logic.table().find_column(name));
  };
  std::map<logic::Variable, std::string> given;
  for (const auto& [name, text] : witness.others) given[variable_of(name)] = text;
  if (witness.is_of_column) given[variable_of(change.column)] = witness.value;
  const auto known = [&](logic::Variable each) {
    return given.contains(each) ? std::optional<std::string_view>(given[each]) : std::nullopt;
  };
  for (const Severity level : {Severity::error, Severity::warning}) {
    const logic::Solution solution = logic.whole_row(level, {.known = known});
    Row& row = rows.emplace_back();
    for (spec::ColumnId id = 0; id < row.size(); ++id) {
      const logic::Variable text = logic.row.variable(id);
      row[id] = given.contains(text) ? given[text] : solution.witness(text).value_or("");
    }
  }
}

Verdict brute_force(const plan::Plan& before, const plan::Plan& after,
                    const std::vector<Row>& rows) {
  const std::vector<Severity> old = judge(before, rows);
  const std::vector<Severity> now = judge(after, rows);
  Verdict verdict = Verdict::same;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (old[i] != now[i])
      verdict = verdict | (now[i] > old[i] ? Verdict::tighter : Verdict::looser);
  }
  return verdict;
}

TEST_CASE("diff agrees with brute force through the engine") {
  const std::vector<Row> universe = all_rows();
  const int pairs = fewer_if_sanitized(10'000);
  std::map<Verdict, int> verdicts;
  for (int seed = 0; seed < pairs; ++seed) {
    Random random(seed);
    Names rules;
    for (std::uint64_t left = random.between(0, 4); left > 0; --left)
      rules.push_back(some_rule(random));
    const std::string old = fmt::format("{}{}", kLayout, fmt::join(rules, ""));
    if (!rules.empty() && !random.one_in(3)) rules.erase(rules.begin());
    for (std::uint64_t left = random.below(3); left > 0; --left) rules.push_back(some_rule(random));
    random.shuffle(rules);
    const std::string now = fmt::format("{}{}", kLayout, fmt::join(rules, ""));
    const plan::Plan before = plan_of(old);
    const plan::Plan after = plan_of(now);
    const analyze::Changes changes = analyze::diff(before, after);
    ++verdicts[verdict_of(changes)];
    if (verdict_of(changes) == Verdict::unknown) continue;

    // No list of rows is long enough to show every difference, so the witnesses join it.
    std::vector<Row> rows = universe;
    std::string said;
    for (const analyze::Change& change : changes) {
      said += change.message + "\n";
      if (change.now_rejected) add_witness(before, change, *change.now_rejected, rows);
      if (change.now_accepted) add_witness(after, change, *change.now_accepted, rows);
    }
    const Verdict truth = brute_force(before, after, rows);
    if (truth != verdict_of(changes))
      FAIL_CHECK("seed " << seed << ": truly " << name_of(truth) << ", but " << said << old
                         << "--\n"
                         << now);
  }
  for (const Verdict verdict : {Verdict::same, Verdict::tighter, Verdict::looser, Verdict::mixed})
    CHECK(verdicts[verdict] > pairs / 10);
  CHECK(verdicts[Verdict::unknown] <= pairs / 500);
}

TEST_CASE("every spec is the same as itself") {
  for (const std::string& path : all_specs()) {
    INFO(path);
    CHECK(analyze::diff(plan::Plan(spec::load(path)), plan::Plan(spec::load(path))).empty());
  }
}

}  // namespace
}  // namespace flatproof::tests
