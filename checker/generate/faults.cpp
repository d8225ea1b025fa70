#include "generate/faults.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "checks/codes.hpp"
#include "generate/break_rule.hpp"
#include "generate/generate.hpp"
#include "read/encoding.hpp"

namespace flatproof::generate {
namespace {

using Way = std::function<bool(Target&)>;

/// A way that changes one row's text, or the file's, and so needs no new totals.
Way on_line(void (*change)(std::string& line, const spec::Framing& framing)) {
  return [change](Target& target) {
    change(target.line(), target.framing());
    return true;
  };
}

Way insert_line(const char* text) {
  return [text](Target& target) {
    const auto at = target.rows().begin() + static_cast<std::ptrdiff_t>(target.index + 1);
    target.rows().insert(at, {.written = text});
    return true;
  };
}

Way on_file(void (*change)(std::string& text, const spec::Framing& framing)) {
  return [change](Target& target) {
    target.on_text = [change, &framing = target.framing()](std::string& text) {
      change(text, framing);
    };
    return true;
  };
}

/// With the totals that the sender would have given it.
Way retotalled(Way way) {
  return [way = std::move(way)](Target& target) { return way(target) && (target.retotal(), true); };
}

bool blank_then_collapse(Target& target) {
  if (!target.row().fields.empty()) target.row().fields[target.column].clear();
  target.retotal();
  return collapse(target);
}

bool open_quote(Target& target) {
  if (!target.framing().quote) return false;
  target.index = target.rows().size() - 1;
  std::string& line = target.line();
  if (line.ends_with(*target.framing().quote)) {
    line.pop_back();
    return true;
  }
  const std::size_t last = line.rfind(target.framing().separator);
  line.insert(last == std::string::npos ? 0 : last + target.framing().separator.size(), 1,
              *target.framing().quote);
  return true;
}

bool miscode(Target& target) {
  if (target.framing().encoding == "utf-8") {
    std::string& line = target.line();
    if (!line.empty()) line[target.random.below(line.size())] = '\xE9';
  } else {
    const std::string text = compose::text_of(target.workshop.plan, target.layout, target.rows());
    target.on_bytes = [text](std::string& bytes) { bytes = "\xEF\xBB\xBF" + text; };
  }
  return true;
}

bool set_key(Target& target, const char* text) {
  const spec::Spec& spec = target.workshop.plan.spec;
  const auto key = plan::key_columns(spec, target.row().table);
  if (key.empty()) return false;
  std::string& field = target.row().fields[key[0]];
  // A row more, so that the record that it came from stays whole.
  const bool is_line = spec.layouts[target.layout].keyed_table.has_value();
  const std::string old = field;
  if (text != nullptr) field = text;
  if (text == nullptr)
    target.workshop.maker(target.row().table).source(key[0]).draw_any(target.random, field);
  if (!is_line || target.random.one_in(4)) return true;
  repeat_row(target);
  target.row().fields[key[0]] = old;
  return true;
}

bool repeat_record_key(Target& target) {
  const auto& record = target.workshop.plan.spec.record;
  if (!record || record->key.empty()) return false;
  return target.random.one_in(2) ? repeat_key(target, record->root, record->key)
                                 : repeat_row(target);
}

bool disagree(Target& target) {
  const auto& record = target.workshop.plan.spec.record;
  if (!record || record->shared.empty() || target.layout > 0 || !target.is_data()) return false;
  const ColumnId column = target.random.pick(record->shared);
  target.workshop.maker(target.row().table)
      .source(column)
      .draw_filled(target.random, target.row().fields[column]);
  return true;
}

bool break_json(Target& target) {
  const spec::Spec& spec = target.workshop.plan.spec;
  const auto inner = std::ranges::find(target.row().inner, spec::Origin::json,
                                       [&](auto& row) { return spec.table(row.table).origin; });
  if (inner != target.row().inner.end())
    target.row().fields[spec.table(inner->table).host_column].pop_back();
  return inner != target.row().inner.end();
}

std::vector<Way> ways_without_rules(std::string_view code) {
  using Text = std::string&;
  using Framing = const spec::Framing&;
  // clang-format off
  const std::vector<std::pair<const Code*, Way>> all{
    {&codes::kFieldCount, on_line([](Text line, Framing framing) { line.insert(line.size() - framing.row_end_mark.size(), framing.separator + "extra"); })},
    {&codes::kRowLength, on_line([](Text line, Framing) { line += "TOO MUCH TEXT"; })},
    {&codes::kUnknownRow, insert_line("?? this is no row ??")},
    {&codes::kUnknownRow, on_file([](Text text, Framing) { text += '\x1A'; })},
    {&codes::kUnexpectedRow, repeat_row},
    {&codes::kUnexpectedRow, lose_row},
    {&codes::kTruncated, cut_off},
    {&codes::kHeaderMismatch, on_file([](Text text, Framing framing) { text.insert(0, framing.header_row ? "Other " : ""); })},
    {&codes::kHeaderMismatch, on_file([](Text text, Framing) { text.insert(0, "A title\n"); })},
    {&codes::kUnclosedQuote, open_quote},
    {&codes::kEscapeMisread, add_stray_escape},
    {&codes::kOffByOne, shift},
    {&codes::kCollapsedField, blank_then_collapse},
    {&codes::kEncoding, miscode},
    {&codes::kWrongSeparator, on_file([](Text text, Framing framing) { absl::StrReplaceAll({{framing.separator, framing.separator == ";" ? "," : ";"}}, &text); })},
    {&codes::kEmptyFile, on_file([](Text text, Framing) { text.clear(); })},
    {&codes::kEmptyRow, insert_line("")},
    {&codes::kKey, retotalled([](Target& target) { return set_key(target, ""); })},
    {&codes::kDuplicate, retotalled(repeat_record_key)},
    {&codes::kMissingRow, retotalled([](Target& target) { return set_key(target, nullptr); })},
    {&codes::kValueMismatch, retotalled(disagree)},
    {&codes::kTrailerMismatch, retotalled(misstate_total)},
    {&codes::kBuild, break_json},
  };
  // clang-format on
  std::vector<Way> ways;
  for (const auto& [given, way] : all) {
    if (given->name == code) ways.push_back(way);
  }
  return ways;
}

/// The reader's findings come on top of the layout's, and count only where the layout has none.
std::optional<Finding> only_finding(std::vector<Finding> findings, const Code& code) {
  const auto is_of_reader = [](const Finding& each) { return each.rule == "reader"; };
  if (!std::ranges::all_of(findings, is_of_reader)) std::erase_if(findings, is_of_reader);
  return findings.size() == 1 && findings[0].code == code.name ? std::optional(findings[0])
                                                               : std::nullopt;
}

}  // namespace

std::optional<Planted> plant(Workshop& workshop, std::uint64_t rows, const Code& code,
                             Random& random) {
  constexpr std::uint64_t kSmall = 40;
  constexpr int kTriesEachLoad = 12;
  std::vector<Way> ways = ways_without_rules(code.name);
  for (const plan::Rule& rule : workshop.plan.rules) {
    if (rule.code->name == code.name)
      ways.emplace_back([&rule](Target& target) { return break_rule(target, rule); });
  }
  if (workshop.plan.reader) ways.emplace_back([](Target&) { return true; });
  if (ways.empty()) return std::nullopt;

  compose::Judge judge(workshop.plan);
  // A way is found on small files, where a try is cheap.
  for (const std::uint64_t size : {std::min(rows, kSmall), rows}) {
    compose::Load load;
    std::optional<Planted> planted;
    const Way* way = nullptr;
    for (int tries = 0; tries < (size > kSmall ? 5 : 80) * kTriesEachLoad && !planted; ++tries) {
      if (tries % kTriesEachLoad == 0) load = generate_load(workshop, size, random);
      Target target(workshop, load, random);
      way = &random.pick(ways);
      if (!(*way)(target)) continue;
      Names files = target.files();
      if (auto finding = only_finding(judge.findings_in(files), code))
        planted = {std::move(files), std::move(*finding)};
    }
    if (!planted || size == rows) return planted;
    ways = {*way};
  }
  return std::nullopt;
}

}  // namespace flatproof::generate
