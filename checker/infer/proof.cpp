#include "infer/proof.hpp"

#include <algorithm>
#include <mutex>
#include <utility>

#include <fmt/core.h>

#include "analyze/lint.hpp"
#include "checks/codes.hpp"
#include "checks/spec_codes.hpp"
#include "engine/checker.hpp"
#include "engine/load.hpp"
#include "engine/work.hpp"
#include "infer/rows.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

constexpr const char* kDraftName = "the draft";
constexpr int kMostRounds = 4;

spec::Overlay overlay_of(const Draft& draft) {
  return [text = to_toml(draft)](const std::string&) { return text; };
}

bool fits(const Column& column, std::string_view value) {
  if (column.is_number()) return parse_number(value, column.number).exact();
  if (column.is_digits) return std::ranges::all_of(value, is_digit);
  if (column.date)
    return column.date->parse(value) ||
           (column.has_zero_dates && is_zero_date(value, *column.date));
  if (column.type == spec::ColumnType::datetime) return parse_iso_datetime(value).has_value();
  return column.type != spec::ColumnType::boolean || parse_boolean(value).has_value();
}

enum class Demand : std::uint8_t { required, type, size, list, equals };

/// Text can neither state a total nor be summed.
void drop_totals_of(Column& column, const Table& table, Draft& draft) {
  column.equals.clear();
  const std::string sum = fmt::format("sum({}.{}", table.name, column.name);
  for (Table& other : draft.tables) {
    for (Column& total : other.columns) {
      if (!total.equals.starts_with(sum + ")") && !total.equals.starts_with(sum + " ")) continue;
      total.equals.clear();
      total.doubts = {fmt::format("it may be the sum of `{}`, if that is a number", column.name)};
    }
  }
}

void drop(Demand demand, Column& column, const Table& table, Draft& draft, std::uint64_t line,
          std::vector<Finding>& conflicts) {
  const std::string keys = std::array<std::string, 5>{
      "required = true", type_keys(column, draft.is_fixed()),
      fmt::format("a size of {}{}", column.max_size,
                  column.max_places > 0 ? fmt::format(",{}", column.max_places) : ""),
      list_key(column), "equals = " + toml_string(column.equals)}[std::to_underlying(demand)];
  const std::string text = fmt::format("{} of the sample does not fit {}", where(line), keys);
  if (column.place.line > 0 && demand != Demand::equals)
    conflicts.push_back(analyze::Remark{codes::kSheetConflict, Severity::warning, column.place,
                                        fmt::format("`{}`: {}", column.name, text),
                                        "the draft leaves that out; ask the sender which is right",
                                        table.name, column.name}
                            .finding());
  if (demand == Demand::type) column.doubts.clear();
  column.doubts.push_back(text + ", so that is left out");
  if (demand == Demand::required) column.required = false;
  if (demand == Demand::type) {
    drop_type(column);
    drop_totals_of(column, table, draft);
  }
  if (demand == Demand::size) column.max_size = 0;
  if (demand == Demand::list) column.one_of.clear();
  if (demand == Demand::equals) column.equals.clear();
}

/// Adds up every row of a file that the draft has only parts of.
class Census : public engine::RowWriter {
 public:
  explicit Census(const Draft& draft) {
    for (const Table& table : draft.tables) empty_.emplace_back(table, draft.is_fixed());
    tallies = empty_;
  }

  void format(engine::Work& work) const override {
    const read::Batch& batch = work.typed.batch;
    const spec::Framing& framing = work.file().framing;
    std::vector<Tally> own = empty_;
    for (std::size_t id = 0; id < own.size(); ++id) {
      for (const std::uint32_t index : work.typed.rows_of[id]) {
        const read::Row& row = batch.rows[index];
        if (framing.format == spec::Format::delimited) {
          own[id].count({});
        } else {
          own[id].count(row.mapped ? as_units(batch.text(row), framing) : batch.text(row));
        }
      }
      own[id].add_numbers([&](std::uint32_t column, const NumberFormat& format) {
        return work.columns[id].numbers(column, format);
      });
    }
    const std::scoped_lock lock(mutex_);
    for (std::size_t id = 0; id < own.size(); ++id) tallies[id] += own[id];
  }

  void row(const engine::Work& /*work*/, std::uint32_t /*index*/,
           std::optional<std::uint64_t> /*record*/) override {}

  mutable std::vector<Tally> tallies;

 private:
  std::vector<Tally> empty_;
  mutable std::mutex mutex_;
};

class FirstErrors : public FindingSink {
 public:
  std::vector<Finding> all;

  bool add(const Finding& finding) override {
    if (finding.severity == Severity::error || finding.code == codes::kEmptyRow.name)
      all.push_back(finding);
    return false;
  }
};

/// What a finding of one rule asks to be dropped.
std::optional<Demand> demand_of(const Finding& finding) {
  if (finding.code == "REQUIRED") return Demand::required;
  if (finding.code == "TYPE" || finding.code == "DATE" || finding.code == "REGEX")
    return Demand::type;
  if (finding.code == "MAX_SIZE" || finding.code == "ASSERT") return Demand::size;
  if (finding.code == "IN_LIST") return Demand::list;
  return finding.rule.ends_with(".equals") ? std::optional(Demand::equals) : std::nullopt;
}

/// The engine has tried a repair, and so hidden which demands fail. Returns whether any was left.
bool drop_all(Table& table, Draft& draft, const Finding& finding, std::vector<Finding>& conflicts) {
  const auto named = std::ranges::find(table.columns, finding.column, &Column::name);
  const auto has_demands = [](const Column& column) {
    return column.required || column.type != spec::ColumnType::text;
  };
  const bool is_only_named = named != table.columns.end() && has_demands(*named);
  const bool has_any = std::ranges::any_of(table.columns, has_demands);
  for (Column& column : table.columns) {
    if (is_only_named && &column != &*named) continue;
    if (column.type != spec::ColumnType::text)
      drop(Demand::type, column, table, draft, finding.line, conflicts);
    column.required = false;
  }
  return has_any;
}

enum class Remedy : std::uint8_t { none, sure, to_be_tried };

Remedy remedy(Draft& draft, const Finding& finding, std::vector<Finding>& conflicts) {
  if (finding.code == codes::kEncoding.name && draft.framing.encoding == "utf-8") {
    assume_windows_encoding(draft);
    return Remedy::to_be_tried;
  }
  if (finding.code == codes::kEmptyRow.name) {
    draft.framing.expects_empty_rows = true;
    draft.doubts.push_back(fmt::format(
        "{} is empty; if that is a fault, take out `skip_empty_rows`, which lets it pass",
        where(finding.line)));
    return Remedy::sure;
  }
  const auto table = std::ranges::find(draft.tables, finding.table, &Table::name);
  if (table == draft.tables.end()) return Remedy::none;
  const auto column = std::ranges::find(table->columns, finding.column, &Column::name);
  if (const auto demand = demand_of(finding); demand && column != table->columns.end()) {
    drop(*demand, *column, *table, draft, finding.line, conflicts);
    return Remedy::sure;
  }
  const bool is_diagnosis = finding.code == codes::kOffByOne.name && draft.framing.loose_padding;
  return is_diagnosis && drop_all(*table, draft, finding, conflicts) ? Remedy::to_be_tried
                                                                     : Remedy::none;
}

}  // namespace

const Row* first_misfit(const Table& table, const Column& column) {
  const auto row = std::ranges::find_if(table.rows, [&](const Row* each) {
    const std::string_view field = each->at(column.span);
    if (is_blank(field)) return false;
    if (each->fields.empty())
      return (field.size() < column.span.width && column.padding != spec::Padding::after) ||
             !fits(column, read::unpadded(field, column.padding));
    return !fits(column, field);
  });
  return row != table.rows.end() ? *row : nullptr;
}

void drop_misfits(Draft& draft, std::vector<Finding>& conflicts) {
  for (Table& table : draft.tables) {
    for (Column& column : table.columns) {
      if (const Row* row = first_misfit(table, column)) {
        drop(Demand::type, column, table, draft, row->line, conflicts);
        column.padding = spec::Padding::after;
      }
      const auto unlisted = std::ranges::find_if(table.rows, [&](const Row* row) {
        const std::string_view value = trim(row->at(column.span));
        return !value.empty() && !std::ranges::contains(column.one_of, value);
      });
      if (!column.one_of.empty() && unlisted != table.rows.end())
        drop(Demand::list, column, table, draft, (*unlisted)->line, conflicts);
      const auto blank = std::ranges::find_if(
          table.rows, [&](auto* row) { return is_blank(row->at(column.span)); });
      if (column.required && blank != table.rows.end())
        drop(Demand::required, column, table, draft, (*blank)->line, conflicts);
    }
  }
}

Proof prove(Draft& draft, const Sample& sample, unsigned threads, std::vector<Finding>& conflicts) {
  for (int round = 1;; ++round) {
    const plan::Plan plan(engine::load(kDraftName, {.overlay = overlay_of(draft)}));
    Census census(draft);
    const bool needs_census = !draft.has_all_rows && draft.tables.size() > 1;
    FirstErrors found;
    engine::Input input{sample.name, sample.open(0)};
    engine::Checker(plan, found, {.threads = threads, .rows = needs_census ? &census : nullptr})
        .check({&input, 1});

    Proof proof{{}, needs_census ? std::move(census.tallies) : std::vector<Tally>()};
    bool is_settled = true;
    for (Finding& finding : found.all) {
      const Remedy done = remedy(draft, finding, conflicts);
      // A large sample is read once, unless it must be.
      is_settled &= done == Remedy::none || (done == Remedy::sure && !draft.has_all_rows);
      if (done != Remedy::sure) proof.errors.push_back(std::move(finding));
    }
    if (is_settled || round == kMostRounds) return proof;
  }
}

void excuse_lints(Draft& draft) {
  analyze::Remarks remarks;
  static_cast<void>(analyze::lint(kDraftName, remarks, overlay_of(draft)));
  for (const Finding& finding : remarks.all()) {
    const std::string message = finding.wording.message.text(Reveal::shapes);
    if (finding.code == codes::kBadSpec.name) throw Error("the draft would not load: " + message);
    draft.excuses.push_back({std::string(finding.code), finding.table, finding.column, message});
  }
}

}  // namespace flatproof::infer
