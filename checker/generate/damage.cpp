#include "generate/damage.hpp"

#include <algorithm>
#include <array>

#include "read/plain_reader.hpp"
#include "value/text.hpp"

namespace flatproof::generate {
namespace {

bool is_fixed(const Target& target) { return target.framing().format == spec::Format::fixed; }
bool has_columns(Target& target) {
  return !target.table().columns.empty() && !target.table().columns[target.column].absent;
}

/// Where the target's field is in its line; nothing unless a column is simply a field.
std::optional<read::PlainRow::Field> written_field(Target& target) {
  read::PlainRow plain;
  if (is_fixed(target) || !read_plainly(target.line(), true, target.framing(), plain) ||
      target.column >= plain.fields.size())
    return std::nullopt;
  return plain.fields[target.column];
}

bool swap_columns(Target& target) {
  const std::vector<ColumnId> order = target.table().in_order_of_position();
  const auto at = std::ranges::find(order, target.column);
  if (at == order.end() || at + 1 == order.end()) return false;
  Names& fields = target.row().fields;
  std::swap(fields[at[0]], fields[at[1]]);
  return true;
}

}  // namespace

Target::Target(Workshop& in, compose::Load sound, Random& source)
    : workshop(in), load(std::move(sound)), random(source) {
  aim_at([](const write::Row&) { return true; });
}

bool Target::aim_at(const std::function<bool(const write::Row&)>& wanted) {
  // A table first, or the one trailer would seldom be hit.
  std::map<TableId, std::vector<std::pair<spec::LayoutId, std::size_t>>> by_table;
  for (spec::LayoutId id = 0; id < load.size(); ++id) {
    for (std::size_t i = 0; i < load[id].size(); ++i) {
      if (wanted(load[id][i])) by_table[load[id][i].table].emplace_back(id, i);
    }
  }
  if (by_table.empty()) return false;
  std::tie(layout, index) = random.pick(
      std::next(by_table.begin(), static_cast<std::ptrdiff_t>(random.below(by_table.size())))
          ->second);
  column = to_u32(random.below(row().fields.size()));
  return true;
}

void Target::aim_inside(std::uint32_t which) {
  inner = which;
  column = to_u32(random.below(subject().fields.size()));
}

std::string& Target::line() {
  if (!row().written) row().written = workshop.writers[layout].line(row());
  return *row().written;
}

void Target::retotal() {
  for (spec::LayoutId id = 0; id < load.size(); ++id)
    load[id] = compose::retotalled(workshop.plan, id, load[id]);
}

Names Target::files() const {
  Names texts;
  for (spec::LayoutId id = 0; id < load.size(); ++id)
    texts.push_back(compose::text_of(workshop.plan, id, load[id]));
  if (on_text) on_text(texts[layout]);
  texts = compose::encoded(workshop.plan, std::move(texts));
  if (on_bytes) on_bytes(texts[layout]);
  return texts;
}

/// A space too many after the column, or one of its spaces too few; and perhaps the row padded
/// again.
bool shift(Target& target) {
  if (!is_fixed(target) || !has_columns(target)) return false;
  std::string& line = target.line();
  const std::size_t length = line.size();
  const std::size_t end = target.workshop.writers[target.layout].byte_at(
      line, target.table().columns[target.column].span.end());
  if (end >= length) return false;
  if (line[end - 1] == ' ' && target.random.one_in(2)) {
    line.erase(end - 1, 1);
  } else {
    line.insert(end, " ");
  }
  if (target.random.one_in(2) && to_byte(line.back()) < 0x80) line.resize(length, ' ');
  return true;
}

/// An empty field goes with its separator; and perhaps the sender fills the row up at its end.
bool collapse(Target& target) {
  const auto field = written_field(target);
  const std::string& separator = target.framing().separator;
  if (!field || field->begin != field->end || target.column + 1 >= target.row().fields.size())
    return false;
  target.line().erase(field->begin, separator.size());
  if (target.framing().row_end_mark.empty() && target.random.one_in(2)) target.line() += separator;
  return true;
}

bool add_stray_escape(Target& target) {
  const auto field = written_field(target);
  if (!field || field->begin == field->end || target.line()[field->begin] == target.framing().quote)
    return false;
  const spec::Framing& framing = target.framing();
  const std::array<std::string, 3> strays{std::string(1, framing.escape.value_or('\\')),
                                          "\\" + framing.separator + "x",
                                          std::string(1, framing.quote.value_or('"'))};
  target.line().insert(field->end, target.random.pick(strays));
  return true;
}

bool lose_row(Target& target) {
  target.rows().erase(target.rows().begin() + static_cast<std::ptrdiff_t>(target.index));
  return true;
}

bool repeat_row(Target& target) {
  target.rows().insert(target.rows().begin() + static_cast<std::ptrdiff_t>(target.index),
                       write::Row(target.row()));
  return true;
}

bool swap_rows(Target& target) {
  if (target.index + 1 == target.rows().size()) return false;
  std::swap(target.row(), target.rows()[target.index + 1]);
  return true;
}

/// From the target row on, or from the middle of it.
bool cut_off(Target& target) {
  if (target.index == 0) return false;
  const std::string line = target.line();
  const std::string kept(target.random.one_in(2)
                             ? ""
                             : first_characters(line, target.random.below(count_characters(line))));
  target.rows().resize(target.index);
  target.on_text = [kept](std::string& text) { text += kept; };
  return true;
}

bool change_digit(Target& target) {
  const spec::Spec& spec = target.workshop.plan.spec;
  write::Row& row = target.subject();
  if (row.fields.empty() || spec.table(row.table).columns[target.column].absent) return false;
  std::string& text = row.fields[target.column];
  std::vector<char*> digits;
  for (char& c : text) {
    if (is_digit(c)) digits.push_back(&c);
  }
  if (digits.empty()) return false;
  char& digit = *target.random.pick(digits);
  digit = static_cast<char>('0' + (digit - '0' + target.random.between(1, 9)) % 10);
  if (target.inner != kNone) write::fill_json_cells(spec, target.row());
  return true;
}

bool misstate_total(Target& target) {
  const plan::Plan& plan = target.workshop.plan;
  std::vector<const plan::Rule*> totals;
  for (const plan::Rule& rule : plan.rules) {
    if (rule.source->expected && rule.timing == plan::Timing::group &&
        rule.source->expected->type == spec::Type::number)
      totals.push_back(&rule);
  }
  if (totals.empty()) return false;
  const plan::Rule& rule = *target.random.pick(totals);
  if (!target.aim_at([&](const write::Row& row) { return row.table == rule.table; })) return false;
  target.column = rule.columns[0];
  const spec::Column& column = target.table().columns[target.column];
  const Decimal stated = parse_number(target.row().fields[target.column], column.number);
  const Decimal error =
      Decimal::of(stated.units > 0 && target.random.one_in(2) ? -1 : 1, stated.scale);
  const auto text = stated.exact()
                        ? write::spell(spec::Value::of(stated + error), spec::Type::number, column)
                        : std::nullopt;
  if (text) target.row().fields[target.column] = *text;
  target.row().pinned.push_back(target.column);
  return text.has_value();
}

std::span<const Damage> accidents() {
  static constexpr std::array kAccidents{Damage{"a shift by one", shift, true},
                                         Damage{"a collapsed field", collapse, true},
                                         Damage{"a stray escape", add_stray_escape, true},
                                         Damage{"a lost row", lose_row},
                                         Damage{"a repeated row", repeat_row},
                                         Damage{"swapped rows", swap_rows},
                                         Damage{"swapped columns", swap_columns, true},
                                         Damage{"being cut off", cut_off},
                                         Damage{"a changed digit", change_digit, true}};
  return kAccidents;
}

}  // namespace flatproof::generate
