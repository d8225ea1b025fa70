#include "generate/generate.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "checks/registry.hpp"
#include "engine/load.hpp"
#include "generate/faults.hpp"
#include "tests/support/harness.hpp"
#include "tests/support/property.hpp"

namespace flatproof::tests {
namespace {

using generate::Mode;

/// Those that ship, and the odder ones beside this file.
std::vector<std::string> specs() {
  std::vector<std::string> paths = all_specs();
  for (const auto& entry : fs::directory_iterator(root() / "tests" / "generate" / "specs")) {
    if (entry.path().extension() == ".toml" && !entry.path().stem().string().starts_with('_'))
      paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

void check_seeds(Mode mode) {
  for (const std::string& path : specs()) {
    const plan::Plan plan(engine::load(path));
    generate::Workshop workshop(plan, mode, 12);
    compose::Judge judge(plan);
    for (int seed = 0; seed < fewer_if_sanitized(1000); ++seed) {
      INFO(path << ", seed " << seed);
      Random random(seed);
      const Names files = compose::bytes_of(plan, generate_load(workshop, 1 + seed % 12, random));
      if (judge.findings_in(files).empty()) continue;
      FAIL_CHECK(check(plan, files).everything() << files[0]);
      break;
    }
  }
}

TEST_CASE("plausible files pass their spec") { check_seeds(Mode::plausible); }
TEST_CASE("files at the edges pass their spec") { check_seeds(Mode::edge); }

TEST_CASE("a large file passes, has the rows that were asked for, and is the same on any threads") {
  const Sandbox sandbox;
  for (const std::string& path : specs()) {
    const plan::Plan plan(engine::load(path));
    if (plan.layouts.size() > 1) continue;
    const int rows = fewer_if_sanitized(4000);
    const Outcome made =
        run({"generate", path, "--rows", std::to_string(rows), "--seed", "5", "--threads", "1"});
    INFO(path << made.err);
    CHECK(made.status == 0);
    CHECK(made.out ==
          run({"generate", path, "--rows", std::to_string(rows), "--seed", "5", "--threads", "3"})
              .out);
    const Checked checked = check(plan, {made.out});
    CHECK(checked.findings.empty());
    CHECK(checked.summary.rows >= static_cast<std::uint64_t>(rows));
    if (plan.spec.layouts[0].structure.states.size() == 2)
      CHECK(checked.summary.rows == static_cast<std::uint64_t>(rows));
  }
}

TEST_CASE("a small file keeps off the limit that one field sets another") {
  const Sandbox sandbox;
  write_file("spec.toml", R"(version = 1
format = "delimited"
rule = [{ check = "ASSERT", parameter = "goal >= paid" }]
[[table]]
name = "loan"
columns = [{ name = "{}", each = ["goal", "paid"], type = "decimal", required = true }])");
  const Names rows = split(run({"generate", "spec.toml", "--rows", "100"}).out, '\n');
  const auto is_at_limit = [](const std::string& row) {
    const Names fields = split(row, ',');
    return fields.size() == 2 && fields[0] == fields[1];
  };
  REQUIRE(rows.size() >= 100);
  CHECK(std::ranges::count_if(rows, is_at_limit) < 3);
}

TEST_CASE("edge files hold what breaks readers, and plausible ones do not") {
  const std::string spec = root() / "rules" / "workers.toml";
  const std::string edge = run({"generate", spec, "--rows", "300", "--edge"}).out;
  const std::string plain = run({"generate", spec, "--rows", "300"}).out;
  for (const char* awkward : {"\"\"", "\\", "漢", "😀", "\t", "  "}) {
    CHECK_THAT(edge, Catch::Contains(awkward));
    CHECK_THAT(plain, !Catch::Contains(awkward));
  }
}

/// The codes that a spec's own parts give, beside those of the file's form.
std::set<std::string_view> codes_to_expect(const plan::Plan& plan) {
  const spec::Spec& spec = plan.spec;
  const spec::Framing& framing = spec.layouts[0].framing;
  std::set<std::string_view> codes{"EMPTY_FILE", "ENCODING"};
  for (const plan::Rule& rule : plan.rules) codes.insert(rule.code->name);
  if (spec.record && !spec.record->key.empty()) codes.insert("KEY");
  if (spec.record && !spec.record->key.empty() && !spec.layouts[0].keyed_table)
    codes.insert("DUPLICATE");
  if (spec.layouts.size() > 1) codes.insert("MISSING_ROW");
  if (std::ranges::contains(spec.tables, spec::Origin::json, &spec::Table::origin))
    codes.insert("BUILD");
  if (spec.layouts[0].structure.states.size() > 3) codes.insert({"TRUNCATED", "UNEXPECTED_ROW"});
  if (framing.format == spec::Format::fixed) codes.insert("OFF_BY_ONE");
  if (framing.format == spec::Format::fixed &&
      (framing.line_end != spec::LineEnd::none || framing.may_have_line_ends))
    codes.insert("ROW_LENGTH");
  if (framing.format == spec::Format::delimited) codes.insert({"FIELD_COUNT", "ESCAPE_MISREAD"});
  if (framing.quote) codes.insert("UNCLOSED_QUOTE");
  if (framing.header_row) codes.insert({"HEADER_MISMATCH", "WRONG_SEPARATOR"});
  if (framing.line_end != spec::LineEnd::none && framing.continuation.empty())
    codes.insert({"EMPTY_ROW", "UNKNOWN_ROW"});
  return codes;
}

TEST_CASE("every fault that a spec can give is planted, and found where it was said to be") {
  std::set<std::string_view> planted_anywhere;
  for (const std::string& path : specs()) {
    const plan::Plan plan(engine::load(path));
    generate::Workshop workshop(plan, Mode::plausible, 10);
    std::set<std::string_view> wanted = codes_to_expect(plan);
    for (const Code* code : checks::all_codes()) {
      if (!wanted.contains(code->name) &&
          (code->name != "COLLAPSED_FIELD" || !path.ends_with("workers.toml")))
        continue;
      for (int seed = 0; seed < std::max(fewer_if_sanitized(5), 1); ++seed) {
        INFO(path << ": " << code->name << ", seed " << seed);
        Random random(seed);
        const auto planted = plant(workshop, 10, *code, random);
        CHECK(planted);
        if (!planted) break;
        CHECK(check(plan, planted->files).brief() ==
              fmt::format("{}@{}", code->name, planted->finding.line));
        planted_anywhere.insert(code->name);
      }
    }
  }
  for (const checks::Check* check : checks::all_checks())
    CHECK(planted_anywhere.contains(check->code.name));
}

}  // namespace
}  // namespace flatproof::tests
