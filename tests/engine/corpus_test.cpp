#include <absl/strings/str_replace.h>
#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include "spec/builtin.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

using Json = nlohmann::json;

struct Judgement {
  std::string path;
  std::string verdict;
  std::string reason;
};

std::vector<Judgement> verdicts(const fs::path& folder, const std::string& format) {
  std::vector<Judgement> all;
  for (const std::string& line : split(read_file(folder / "verdicts.tsv"), '\n')) {
    const auto cells = split(line, '\t');
    if (cells[1] == format) all.push_back({folder / cells[0], cells[2], cells[3]});
  }
  return all;
}

/// Rows as objects where the file has a header, and as lists where it has none.
void check_csv(const Judgement& file) {
  const Json cells = file.verdict == "valid"
                         ? Json::parse(read_file(fs::path(file.path).replace_extension("json")))
                         : Json::array();
  const bool has_header = cells.empty() || cells[0].is_object();
  std::vector<std::string> names{"foo", "bar", "baz"};
  if (!cells.empty()) {
    names.clear();
    const auto in_order =
        nlohmann::ordered_json::parse(read_file(fs::path(file.path).replace_extension("json")));
    for (const auto& item : in_order[0].items()) names.push_back(item.key());
  }
  write_file(
      "csv.toml",
      fmt::format("version = 1\nformat = 'delimited'\nheader_row = {}\nkeep_empty_rows = true\n"
                  "[[table]]\nname = 'row'\ncolumns = {}\n",
                  has_header, Json(names).dump()));
  CHECK(run({"check", "csv.toml", file.path}).status == (file.verdict == "valid" ? 0 : 1));
  if (file.verdict != "valid") return;

  Json found = Json::array();
  for (const std::string& line :
       split(run({"convert", "csv.toml", file.path, "--to", "jsonl"}).out, '\n')) {
    const Json values = Json::parse(line)["values"];
    found.push_back(has_header ? values : Json::array());
    for (const std::string& name : has_header ? std::vector<std::string>() : names)
      found.back().push_back(values[name]);
  }
  CHECK(found == cells);
}

TEST_CASE("every public CSV case gets its verdict and its cells") {
  const auto folder = corpus();
  if (!folder) return;
  const Sandbox sandbox;
  const auto files = verdicts(*folder, "csv");
  CHECK(files.size() >= 22);
  for (const Judgement& file : files) {
    INFO(file.path);
    check_csv(file);
  }
}

TEST_CASE("the public COBOL files add up to their stated sums") {
  const auto folder = corpus();
  if (!folder) return;
  const auto files = verdicts(*folder, "cobol");
  CHECK(files.size() == 4);
  for (const Judgement& file : files) {
    INFO(file.path);
    const auto between = [&](const std::string& before, char after) {
      const std::size_t start = file.reason.find(before) + before.size();
      return file.reason.substr(start, file.reason.find(after, start) - start);
    };
    const auto adds_up_to = [&](const std::string& total) {
      const plan::Plan plan = plan_of(
          fmt::format(R"(format = "fixed"
        encoding = "{}"
        line_end = "none"
        row_length = {}
        [[table]]
        name = "row"
        columns = [{{ name = "amount", at = "{}", type = "decimal", scale = 2, sign = "overpunch", required = true }}]
        [[rule]]
        check = "ASSERT"
        parameter = "sum(row.amount) = {} and count(row where amount < 0) = {}")",
                      file.path.ends_with("ebcdic.dat") ? "ibm037" : "utf-8", between("; ", '-'),
                      between("(", ')'), total, between(" with ", ' ')));
      return check(plan, {read_file(file.path)}).findings.empty();
    };
    CHECK(adds_up_to(between("sums to ", ' ')));
    CHECK_FALSE(adds_up_to(between("sums to ", ' ') + " + 0.01"));
  }
}

/// A reason is like `record 6: entry hash (11-20) is 5, computed 4`; either place may be left out.
void check_first_reason(const Judgement& file, const Checked& checked) {
  const std::size_t arrow = file.reason.find("=> ");
  const std::string reason =
      split(file.reason.substr(arrow == std::string::npos ? 0 : arrow + 3), ';')[0];
  std::size_t records = 0;
  std::size_t line = 0;
  const auto lines = split(absl::StrReplaceAll(read_file(file.path), {{"\r\r\n", "\n\n"}}), '\n');
  for (RE2::PartialMatch(reason, R"(^record (\d+))", &records); records > 0; ++line) {
    if (line >= lines.size() || !is_blank(lines[line])) --records;
  }
  std::size_t position = 0;
  RE2::PartialMatch(reason, R"(\((\d+)[-)])", &position);
  std::size_t last = position;
  RE2::PartialMatch(reason, R"(\(\d+-(\d+)\))", &last);

  CHECK(std::ranges::any_of(checked.findings, [&](const Finding& each) {
    if (reason.starts_with("end of file")) return each.code == "TRUNCATED";
    // A row that is missing may be reported on the one before it.
    const bool is_near = each.line + 1 == line && reason.contains("missing");
    const bool is_in_field = position == 0 || each.code == "OFF_BY_ONE" ||
                             (each.position >= position && each.position <= last);
    return each.severity == Severity::error && (line == 0 || each.line == line || is_near) &&
           is_in_field;
  }));
}

TEST_CASE("the built-in layouts give the public files their verdicts") {
  const auto folder = corpus();
  if (!folder) return;
  for (const spec::BuiltinLayout& layout : spec::builtin_layouts()) {
    const std::string name(layout.name);
    const fs::path variant = root() / "layouts" / "variants" / (name + "-lenient.toml");
    const plan::Plan strict(spec::load(name));
    const plan::Plan lenient(spec::load(fs::exists(variant) ? variant.string() : name));
    const auto files = verdicts(*folder, name);
    CHECK(files.size() >= 7);
    for (const Judgement& file : files) {
      const Checked checked = check(strict, {read_file(file.path)});
      const Checked tolerated = check(lenient, {read_file(file.path)});
      INFO(file.path << ": " << file.reason << "\n"
                     << checked.everything() << tolerated.everything());
      if (file.verdict == "valid") CHECK(checked.findings.empty());
      if (file.verdict == "invalid") CHECK(checked.summary.errors > 0);
      CHECK((tolerated.summary.errors > 0) == (file.verdict == "invalid"));
      CHECK(check(strict, {read_file(file.path)}, {.threads = 2, .chunk_size = 300}).everything() ==
            checked.everything());

      if (file.verdict == "invalid") check_first_reason(file, checked);
    }
  }
}

}  // namespace
}  // namespace flatproof::tests
