#include <absl/strings/str_replace.h>
#include <catch2/catch.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "spec/builtin.hpp"
#include "tests/support/harness.hpp"

namespace flatproof::tests {
namespace {

using Json = nlohmann::json;

struct Verdict {
  std::string path;
  std::string verdict;
  std::string reason;
};

std::vector<Verdict> verdicts(const fs::path& folder, const std::string& format) {
  std::vector<Verdict> all;
  for (const std::string& line : split(read_file(folder / "verdicts.tsv"), '\n')) {
    const auto cells = split(line, '\t');
    if (cells[1] == format) all.push_back({folder / cells[0], cells[2], cells[3]});
  }
  return all;
}

/// Rows as objects where the file has a header, and as lists where it has none.
void check_csv(const Verdict& file) {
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
  for (const Verdict& file : files) {
    INFO(file.path);
    check_csv(file);
  }
}

TEST_CASE("the public COBOL files add up to their stated sums") {
  const auto folder = corpus();
  if (!folder) return;
  const auto files = verdicts(*folder, "cobol");
  CHECK(files.size() == 4);
  for (const Verdict& file : files) {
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
    for (const Verdict& file : files) {
      const Checked checked = check(strict, {read_file(file.path)});
      const Checked tolerated = check(lenient, {read_file(file.path)});
      INFO(file.path << ": " << file.reason << "\n"
                     << checked.everything() << tolerated.everything());
      if (file.verdict == "valid") CHECK(checked.findings.empty());
      if (file.verdict == "invalid") CHECK(checked.summary.errors > 0);
      CHECK((tolerated.summary.errors > 0) == (file.verdict == "invalid"));
      CHECK(check(strict, {read_file(file.path)}, {.threads = 2, .chunk_size = 300}).everything() ==
            checked.everything());

      // The reason starts with the first record at fault, where it is about one.
      const std::size_t arrow = file.reason.find("=> ");
      const std::string first = file.reason.substr(arrow == std::string::npos ? 0 : arrow + 3);
      if (file.verdict != "invalid" || !first.starts_with("record ")) continue;
      const auto lines =
          split(absl::StrReplaceAll(read_file(file.path), {{"\r\r\n", "\n\n"}}), '\n');
      std::size_t line = 0;
      for (auto records = std::stoull(first.substr(7)); records > 0; ++line) {
        if (line >= lines.size() || !is_blank(lines[line])) --records;
      }
      // A row that is missing is reported on its neighbour.
      CHECK(std::ranges::any_of(tolerated.findings, [&](const Finding& each) {
        return each.line == line || (each.line + 1 == line && file.path.ends_with("no-ru.txt"));
      }));
    }
  }
}

}  // namespace
}  // namespace flatproof::tests
