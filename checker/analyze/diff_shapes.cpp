// Where the same bytes would be read as something else, nothing more can be proved: it is `mixed`.
#include <algorithm>

#include <fmt/format.h>

#include "analyze/diff.hpp"
#include "logic/conditions.hpp"
#include "logic/solver.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using spec::ColumnId;
using spec::TableId;

/// One thing about a spec, in words that differ just when it does.
struct Fact {
  std::string key;
  std::string value;
  bool is_tolerance = false;  // "true" accepts all that "false" does
};

std::vector<Fact> facts_of(const spec::Framing& framing) {
  const auto mark = [](std::optional<char> each) {
    return toml_string(each ? std::string(1, *each) : "");
  };
  const auto flag = [](bool on) { return std::string(on ? "true" : "false"); };
  return {{"format", framing.format == spec::Format::fixed ? "fixed" : "delimited"},
          {"encoding", framing.encoding},
          {"line_end",
           framing.line_end == spec::LineEnd::none
               ? "none"
               : toml_string(framing.line_end == spec::LineEnd::usual ? "\n"
                                                                      : framing.custom_line_end)},
          {"skip_lines", std::to_string(framing.skip_lines)},
          {"comment", toml_string(framing.comment)},
          {"keep_empty_rows", flag(framing.keeps_empty_rows)},
          {"skip_empty_rows", flag(framing.expects_empty_rows), true},
          {"ctrl_z", flag(framing.allows_ctrl_z), true},
          {"loose_padding", flag(framing.loose_padding), true},
          {"separator", toml_string(framing.separator)},
          {"quote", mark(framing.quote)},
          {"escape", mark(framing.escape)},
          {"trim", flag(framing.trims)},
          {"header_row", flag(framing.header_row)},
          {"extra_columns", flag(framing.allows_extra_columns), true},
          {"row_end_mark", toml_string(framing.row_end_mark)},
          {"continuation", toml_string(framing.continuation)},
          {"loose_lines", flag(!framing.row_starts.empty())},
          {"units", framing.units == spec::Units::bytes ? "bytes" : "characters"},
          {"line_end_in_length", flag(framing.line_end_in_length), true}};
}

std::string names_of(const spec::Table& table, const std::vector<ColumnId>& columns) {
  Names names;
  for (const ColumnId column : columns) names.push_back(to_lower(table.columns[column].name));
  return names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "));
}

std::vector<Fact> facts_of(const spec::Spec& spec, const spec::Table& table) {
  const bool has_host = table.origin != spec::Origin::file;
  const spec::Table& source = spec.table(has_host ? table.host : table.base);
  Names rivals;
  for (const TableId id : table.variants) rivals.push_back(to_lower(spec.table(id).name));
  return {
      {"starts_with", toml_string(table.starts_with)},
      {"row_length", std::to_string(table.row_length)},
      {"source of rows", fmt::format("{}{}", to_lower(source.name),
                                     table.origin == spec::Origin::json
                                         ? "." + to_lower(source.columns[table.host_column].name)
                                         : "")},
      {"at", fmt::format("{}-{}", table.segments.offset + 1, table.segments.end())},
      {"order of variants", rivals.empty() ? "none" : fmt::to_string(fmt::join(rivals, ", "))}};
}

class ShapeDiff {
 public:
  ShapeDiff(const spec::Spec& before, const spec::Spec& after, Changes& changes)
      : before_(before), after_(after), changes_(changes) {}

  void run() {
    const spec::Layout& main = after_.layouts[0];
    compare({{"number of files", std::to_string(before_.layouts.size())}},
            {{"", std::to_string(after_.layouts.size())}}, main.place);
    for (spec::LayoutId id = 0; id < std::min(before_.layouts.size(), after_.layouts.size());
         ++id) {
      const spec::Layout& layout = after_.layouts[id];
      compare(facts_of(before_.layouts[id].framing), facts_of(layout.framing), layout.place,
              layout.keys);
    }
    for (const spec::Table& old : before_.tables) {
      if (!after_.find_table(old.name))
        changes_.push_back({Verdict::mixed, main.structure.place,
                            fmt::format("the table `{}` is gone", old.name), old.name});
    }
    for (TableId id = 0; id < after_.tables.size(); ++id) {
      const spec::Table& table = after_.table(id);
      if (const auto old = before_.find_table(table.name)) {
        compare_tables(*old, id);
      } else {
        changes_.push_back({Verdict::mixed, table.place,
                            fmt::format("the table `{}` is new", table.name), table.name});
      }
    }
    compare_records();
    const auto reader_of = [](const spec::Spec& spec) {
      return spec.reader ? spec::spelled(*spec.reader, true) : "";
    };
    if (reader_of(before_) != reader_of(after_))
      changes_.push_back({Verdict::mixed,
                          after_.reader ? after_.reader->place : main.place,
                          "the reader has changed",
                          {},
                          {},
                          "`flatproof lint` judges the new one"});
  }

 private:
  void compare(const std::vector<Fact>& old, const std::vector<Fact>& now, const Place& place,
               const spec::KeyPlaces& keys = {}, const std::string& table = {},
               const std::string& column = {}) {
    const std::string owner = column.empty() ? table : column;
    for (std::size_t i = 0; i < old.size(); ++i) {
      // A fact that one side lacks follows from another that has changed.
      if (old[i].value == now[i].value || old[i].value.empty() || now[i].value.empty()) continue;
      const Verdict toward = now[i].value == "true" ? Verdict::looser : Verdict::tighter;
      const bool is_key = !old[i].key.contains(' ');
      changes_.push_back(
          {old[i].is_tolerance ? toward : Verdict::mixed,
           keys.of(old[i].key, old[i].key == "at" ? keys.of("width", place) : place),
           fmt::format("{}{} was {}, and is now {}",
                       is_key ? "`" + old[i].key + "`" : "the " + old[i].key,
                       owner.empty() ? "" : " of `" + owner + "`", old[i].value, now[i].value),
           table, column, old[i].is_tolerance ? "" : "the same file is now read differently"});
    }
  }

  void compare_tables(TableId old_id, TableId id) {
    const spec::Table& old = before_.table(old_id);
    const spec::Table& table = after_.table(id);
    compare(facts_of(before_, old), facts_of(after_, table), table.place, table.keys, table.name);
    if (table.origin == spec::Origin::grouped || old.origin == spec::Origin::grouped) return;
    logic::Meaning old_row(claims_, before_, old_id);
    logic::Meaning row(claims_, after_, id);
    const logic::Claim was = old.when ? is_true(old_row, *old.when) : claims_.yes();
    const logic::Claim is = table.when ? is_true(row, *table.when) : claims_.yes();
    if (old.when.has_value() != table.when.has_value() ||
        !is_impossible(claims_, {claims_.choice(was, claims_.negation(is), is)}))
      changes_.push_back({Verdict::mixed, table.keys.of("when", table.place),
                          fmt::format("the `when` of `{}` takes other rows", table.name),
                          table.name});

    std::map<std::string, ColumnId> gone;
    for (const ColumnId column : old.in_order_of_position())
      gone.emplace(to_lower(old.columns[column].name), column);
    for (const ColumnId column : table.in_order_of_position()) {
      const spec::Column& now = table.columns[column];
      const auto same = gone.extract(to_lower(now.name));
      if (same) {
        compare_columns(old_row, same.mapped(), row, column);
      } else if (!is_inherited(after_, table, column)) {
        changes_.push_back({Verdict::mixed, now.place,
                            fmt::format("the column `{}` is new", now.name), table.name, now.name});
      }
    }
    for (const auto& [name, column] : gone) {
      if (!is_inherited(before_, old, column) || after_.table(table.base).find_column(name))
        changes_.push_back({Verdict::mixed, table.place,
                            fmt::format("the column `{}` is gone", old.columns[column].name),
                            table.name, old.columns[column].name});
    }
  }

  static bool is_inherited(const spec::Spec& spec, const spec::Table& table, ColumnId column) {
    const auto& inherited = spec.table(table.base).columns;
    return table.is_variant && column < inherited.size() &&
           inherited[column].place == table.columns[column].place;
  }

  /// A type that is added or dropped is left to the rules; one that gives other values is not.
  static std::vector<Fact> column_facts(const logic::Meaning& row, ColumnId id,
                                        const spec::Column& other) {
    const spec::Table& table = row.spec().table(row.table());
    const spec::Column& column = table.columns[id];
    const bool goes_by_name =
        table.origin == spec::Origin::json || row.spec().layouts[table.layout].framing.header_row;
    const bool are_numbers = column.is_number() && other.is_number();
    constexpr std::array kPaddings{"spaces after", "spaces before", "spaces on either side",
                                   "zeros"};
    const bool is_counted = id < table.field_counts.size() && table.field_counts[id];
    return {
        {"at", column.span.width > 0
                   ? fmt::format("{}-{}", column.span.offset + 1, column.span.end())
                   : "none"},
        {"field number",
         column.span.width > 0 || table.origin == spec::Origin::json ? "" : std::to_string(id + 1)},
        {"heading", goes_by_name ? toml_string(to_lower(column.heading)) : ""},
        {"kind of padding",
         column.span.width > 0 ? kPaddings[static_cast<std::size_t>(column.padding)] : ""},
        {"scale", std::to_string(column.number.implied_places)},
        {"decimal_mark", are_numbers && !column.number.whole && !other.number.whole
                             ? toml_string({&column.number.decimal_mark, 1})
                             : ""},
        {"format", column.date && other.date ? to_upper(column.date->pattern()) : ""},
        {"rest", column.takes_rest ? "true" : "false"},
        {"number of fields",
         is_counted ? fmt::format("an expression ({:x})",
                                  std::hash<std::string>()(row.name_of(*table.field_counts[id])) %
                                      0x1000000)
                    : "1"}};
  }

  void compare_columns(const logic::Meaning& old_row, ColumnId old_id, const logic::Meaning& row,
                       ColumnId id) {
    const spec::Table& table = after_.table(row.table());
    const spec::Column& old = before_.table(old_row.table()).columns[old_id];
    const spec::Column& column = table.columns[id];
    if (is_inherited(after_, table, id) &&
        is_inherited(before_, before_.table(old_row.table()), old_id))
      return;
    compare(column_facts(old_row, old_id, column), column_facts(row, id, old), column.place,
            column.keys, table.name, column.name);
    if (old.sensitive && !column.sensitive)
      changes_.push_back({Verdict::looser, column.keys.of("sensitive", column.place),
                          fmt::format("`{}` is no longer sensitive", column.name), table.name,
                          column.name, "reports will show its values"});
  }

  static std::vector<Fact> record_facts(const spec::Spec& spec) {
    std::string child_keys;
    for (const spec::Layout& layout : std::span(spec.layouts).subspan(1))
      child_keys += "(" + names_of(spec.table(*layout.keyed_table), layout.key) + ")";
    if (!spec.record) return {{"record's table", "none"}};
    const spec::Table& root = spec.table(spec.record->root);
    std::vector<ColumnId> shared = spec.record->shared;
    std::ranges::sort(shared);
    return {{"record's table", to_lower(root.name)},
            {"record's key", names_of(root, spec.record->key)},
            {"record's columns", names_of(root, shared)},
            {"child rows' keys", child_keys}};
  }

  void compare_records() {
    std::vector<Fact> old = record_facts(before_);
    const std::vector<Fact> now = record_facts(after_);
    if (old[0].value != now[0].value) old.resize(1);  // The rest follows from that.
    compare(old, now, after_.record ? after_.record->place : after_.layouts[0].place);
  }

  const spec::Spec& before_;
  const spec::Spec& after_;
  Changes& changes_;
  logic::Claims claims_;
};

}  // namespace

void diff_shapes(const spec::Spec& before, const spec::Spec& after, Changes& changes) {
  ShapeDiff(before, after, changes).run();
}

}  // namespace flatproof::analyze
