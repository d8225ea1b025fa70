#include "fuzz/fixture.hpp"

#include <algorithm>
#include <filesystem>

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "compose/document.hpp"
#include "engine/work.hpp"
#include "value/json_text.hpp"
#include "value/text.hpp"

namespace flatproof::fuzz {
namespace {

namespace fs = std::filesystem;
using spec::Node;

std::string multi_line(std::string_view text) {
  Names lines = absl::StrSplit(std::string(text), '\n');
  const bool is_plain =
      text.ends_with('\n') && !text.contains("'''") && std::ranges::all_of(lines, [](auto& line) {
        return printable(line) == line && !line.ends_with(' ');
      });
  if (is_plain) return fmt::format("'''\n{}'''", text);
  for (std::string& line : lines) {
    line = in_quotes(line);
    line = line.substr(1, line.size() - 2);
    // Or an editor would trim it.
    if (line.ends_with(' ')) line.replace(line.size() - 1, 1, "\\u0020");
  }
  return fmt::format("\"\"\"\n{}\"\"\"", fmt::join(lines, "\n"));
}

std::string read_bytes(const Node& name) {
  try {
    return read::read_all(*read::open_file(name.path()));
  } catch (const Error& error) {
    name.fail(error.what());
  }
}

Expectation read_expectation(const Node& node) {
  if (node.kind == Node::Kind::text) return {to_upper(node.name())};
  node.allow_only({"code", "severity", "line", "column"});
  Expectation expected{to_upper(node.get("code").name())};
  if (const Node* severity = node.find("severity"))
    expected.severity = severity->choice<Severity>(
        {{"error", Severity::error}, {"warning", Severity::warning}, {"note", Severity::note}});
  if (const Node* line = node.find("line")) expected.line = line->integer(1, ~0U);
  if (const Node* column = node.find("column")) expected.column = column->text();
  return expected;
}

std::string spelled(const Expectation& each) {
  return fmt::format("{{ code = {}{}{}{} }}", in_quotes(each.code),
                     each.severity == Severity::error
                         ? ""
                         : fmt::format(", severity = \"{}\"", name_of(each.severity)),
                     each.line == 0 ? "" : fmt::format(", line = {}", each.line),
                     each.column.empty() ? "" : ", column = " + in_quotes(each.column));
}

std::string list_of(const char* key, const Names& items) {
  if (items.size() < 2) return fmt::format("{} = [{}]\n", key, fmt::join(items, ""));
  return fmt::format("{} = [\n  {},\n]\n", key, fmt::join(items, ",\n  "));
}

std::string pins_of(const std::vector<Expectation>& findings,
                    const std::vector<FieldText>& fields) {
  Names expected;
  for (const Expectation& each : findings) expected.push_back(spelled(each));
  Names texts;
  for (const auto& [line, column, text] : fields)
    texts.push_back(fmt::format("{{ line = {}, column = {}, text = {} }}", line, in_quotes(column),
                                in_quotes(text)));
  return list_of("expect", expected) + (texts.empty() ? "" : list_of("fields", texts));
}

const FieldText* field_like(const Observed& observed, const FieldText& pinned) {
  const auto found = std::ranges::find_if(observed.fields, [&](const FieldText& each) {
    return each.line == pinned.line && equal_ignoring_case(each.column, pinned.column);
  });
  return found == observed.fields.end() ? nullptr : &*found;
}

/// The way from one file's folder to another file, through the links that its path names.
std::string seen_from(const std::string& from, const std::string& file) {
  return fs::absolute(file).lexically_relative(
      fs::weakly_canonical(fs::absolute(from).parent_path()));
}

class Watcher : public engine::Observer, public FindingSink {
 public:
  Observed observed;
  bool wants_fields = false;

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> /*record*/) override {
    const engine::RowView view(work.typed, index);
    for (spec::ColumnId id = 0; wants_fields && work.file().layout_id == 0 && view.sound() &&
                                id < view.table().columns.size();
         ++id)
      observed.fields.push_back({work.typed.batch.line(view.row()), view.table().columns[id].name,
                                 std::string(view.own_field(id).text)});
  }

  bool add(const Finding& finding) override {
    observed.findings.push_back(
        {std::string(finding.code), finding.severity, finding.line, finding.column});
    return true;
  }
};

}  // namespace

std::optional<Case> read_case(const std::string& path) {
  const Node top = spec::parse_toml(spec::read_source(path), path);
  if (top.find("spec") == nullptr && top.find("expect") == nullptr) return std::nullopt;
  top.allow_only({"version", "spec", "input", "file", "expect", "fields"});
  spec::check_version(top);
  const Node* expect = top.find("expect");
  Case fixture{expect != nullptr ? expect->key_place : top.get("spec").place,
               spec::spec_path(top.get("spec"))};
  fixture.inputs_are_text = top.find("input") != nullptr;
  if (fixture.inputs_are_text == (top.find("file") != nullptr))
    top.get("spec").fail("a case needs either `input` or `file`");
  for (const Node& input : top.get(fixture.inputs_are_text ? "input" : "file").one_or_list()) {
    fixture.inputs.push_back(fixture.inputs_are_text ? input.text() : read_bytes(input));
    if (!fixture.inputs_are_text) fixture.input_paths.push_back(input.path());
  }
  for (const Node& node : top.list_at("expect")) fixture.expected.push_back(read_expectation(node));
  for (const Node& node : top.list_at("fields")) {
    node.allow_only({"line", "column", "text"});
    fixture.fields.push_back(
        {node.get("line").integer(1, ~0U), node.get("column").name(), node.get("text").text()});
  }
  return fixture;
}

Observed observe(const plan::Plan& plan, const Case& fixture) {
  if (fixture.inputs.size() != plan.layouts.size())
    throw Error(fixture.place,
                fmt::format("the spec reads {}, but the case gives {}",
                            counted(plan.layouts.size(), "file"), fixture.inputs.size()));
  const Names files =
      fixture.inputs_are_text ? compose::encoded(plan, fixture.inputs) : fixture.inputs;
  std::vector<engine::Input> load;
  for (const std::string& bytes : files)
    load.push_back({fixture.place.file, read::open_memory(bytes)});
  Watcher watcher;
  constexpr std::size_t kSmall = 1U << 16U;
  watcher.wants_fields = !fixture.fields.empty() || files[0].size() < kSmall;
  engine::Checker checker(plan, watcher, {.threads = 1, .observer = &watcher});
  checker.check(load);
  watcher.observed.by_rule = checker.summary().by_kind;
  return std::move(watcher.observed);
}

Names differences(const Case& fixture, const Observed& observed) {
  const auto described = [](const Expectation& each) {
    return fmt::format(
        "{}{}{}{}",
        each.severity == Severity::error ? "" : fmt::format("the {} ", name_of(each.severity)),
        each.code, each.line > 0 ? fmt::format(" on line {}", each.line) : "",
        each.column.empty() ? "" : " in " + each.column);
  };
  Names found;
  std::vector<Expectation> unclaimed = observed.findings;
  // The most exact first, so that a loose one does not take its finding.
  std::vector<Expectation> wanted = fixture.expected;
  std::ranges::stable_sort(wanted, {}, [](auto& each) {
    return static_cast<int>(each.line == 0) + static_cast<int>(each.column.empty());
  });
  for (const Expectation& expected : wanted) {
    const auto match = std::ranges::find_if(unclaimed, [&](const Expectation& each) {
      return each.code == expected.code && each.severity == expected.severity &&
             (expected.line == 0 || each.line == expected.line) &&
             (expected.column.empty() || equal_ignoring_case(each.column, expected.column));
    });
    if (match == unclaimed.end()) found.push_back("lacks " + described(expected));
    if (match != unclaimed.end()) unclaimed.erase(match);
  }
  for (const Expectation& each : unclaimed) found.push_back("also gives " + described(each));
  for (const FieldText& pinned : fixture.fields) {
    const FieldText* field = field_like(observed, pinned);
    if (field == nullptr || field->text != pinned.text)
      found.push_back(fmt::format("reads another {} on line {}", pinned.column, pinned.line));
  }
  return found;
}

FileToWrite updated(const Case& fixture, const Observed& observed) {
  const std::string source = spec::read_source(fixture.place.file);
  const Node top = spec::parse_toml(source, fixture.place.file);
  std::string text;
  std::uint32_t number = 0;
  for (const auto line : absl::StrSplit(source, '\n')) {
    // A line belongs to the last key that starts on or before it.
    const auto next = std::ranges::upper_bound(
        top.items, ++number, {}, [](const Node& entry) { return entry.key_place.line; });
    const bool is_pin =
        next != top.items.begin() && (next[-1].key == "expect" || next[-1].key == "fields");
    if (!is_pin || absl::StartsWith(line, "#")) text.append(line.data(), line.size()) += '\n';
  }
  text.erase(text.find_last_not_of('\n') + 1) += '\n';
  std::vector<FieldText> fields;
  for (const FieldText& pinned : fixture.fields) {
    if (const FieldText* field = field_like(observed, pinned)) fields.push_back(*field);
  }
  return {fixture.place.file, text + pins_of(observed.findings, fields)};
}

std::vector<FileToWrite> case_files(const std::string& path, const std::string& about,
                                    const Case& fixture, bool keeps_inputs_apart) {
  const bool is_inline = !keeps_inputs_apart && std::ranges::all_of(fixture.inputs, is_utf8);
  std::vector<FileToWrite> files;
  Names inputs;
  for (const std::string& input : fixture.inputs) {
    const fs::path apart = fs::path(path).replace_extension(
        inputs.empty() ? ".dat" : fmt::format(".{}.dat", inputs.size() + 1));
    inputs.push_back(is_inline ? multi_line(input) : in_quotes(apart.filename().string()));
    if (!is_inline) files.emplace_back(apart, input);
  }
  const std::string spec =
      spec::is_builtin(fixture.spec) ? fixture.spec : seen_from(path, fixture.spec);
  files.emplace_back(
      path,
      fmt::format("# {}\nversion = 1\nspec = {}\n{} = {}\n{}", printable(about), in_quotes(spec),
                  is_inline ? "input" : "file",
                  inputs.size() == 1 ? inputs[0] : fmt::format("[{}]", fmt::join(inputs, ", ")),
                  pins_of(fixture.expected, fixture.fields)));
  return files;
}

std::string fresh_path(const std::string& folder, const Names& words) {
  constexpr std::size_t kLongestName = 80;
  std::string name;
  for (const char c : fmt::to_string(fmt::join(words, " "))) {
    if (absl::ascii_isalnum(to_byte(c))) name += absl::ascii_tolower(to_byte(c));
    if (!absl::ascii_isalnum(to_byte(c)) && !name.empty() && name.back() != '-') name += '-';
  }
  name.erase(std::min(name.find_last_not_of('-') + 1, kLongestName));
  for (int number = 1;; ++number) {
    const fs::path path =
        fs::path(folder) /
        fmt::format("{}{}.toml", name, number == 1 ? "" : fmt::format("-{}", number));
    if (!fs::exists(path) && !fs::exists(fs::path(path).replace_extension(".dat"))) return path;
  }
}

}  // namespace flatproof::fuzz
