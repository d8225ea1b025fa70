// Every number that a control row can be read to hold is set against everything that can be counted
// or added up. A match of many digits is proof by itself. One of few, such as a count of 5, needs
// the padding and the end of a field around it.
#include "infer/totals.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "infer/columns.hpp"
#include "infer/measures.hpp"
#include "infer/names.hpp"
#include "infer/types.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

constexpr std::size_t kMostInstances = 60;
constexpr std::uint32_t kWidestFigure = 22;
constexpr std::size_t kProof = 7;  // digits

/// A place in a control row, and its value in each instance, with no implied places.
struct Figure {
  Span span;
  std::vector<Decimal> values;
  NumberFormat format;
};

struct Match {
  const Figure* figure;
  const Measure* measure;
  int places;          // that the figure implies beyond what the measure does; may be negative
  std::size_t digits;  // that agree
};

/// The same for a number at any scale.
std::string digits_of(const std::vector<Decimal>& values) {
  const auto first = std::ranges::find_if(values, [](auto& value) { return value.units != 0; });
  if (first == values.end()) return {};
  std::string digits = to_string(Decimal::of(first->units));
  return digits.erase(digits.find_last_not_of('0') + 1);
}

bool overlap(Span one, Span other) { return one.offset < other.end() && other.offset < one.end(); }

/// Whether a column could be made there without cutting one that a total needs.
bool has_room(const Table& table, Span span) {
  return std::ranges::none_of(table.columns, [&](const Column& column) {
    return (column.is_in_total || column.is_marker) && overlap(column.span, span) &&
           (column.is_marker || column.span.offset != span.offset ||
            column.span.width != span.width);
  });
}

Decimal shifted(Decimal value, int places) {
  value.scale += places;
  return value;
}

class Matcher {
 public:
  Matcher(Draft& draft, Table& table, const Scope& scope, bool may_cut)
      : draft_(draft), table_(table), may_cut_(may_cut) {
    for (const Part::Stretch stretch : scope.instances)
      std::ranges::copy(rows_in(draft, table, stretch), std::back_inserter(rows_));
    if (rows_.size() != scope.instances.size()) return;
    if (may_cut) add_any_figures();
    for (const Column& column : table.columns) {
      if (!may_cut && !column.is_marker && !column.date) add_figure(column.span, &column);
    }
  }

  void run(const std::vector<Measure>& measures) {
    std::vector<Match> matches;
    for (const Measure& measure : measures) {
      const auto [first, last] = figures_.equal_range(digits_of(measure.values));
      for (auto entry = first; entry != last; ++entry) {
        if (const std::optional<Match> match = compare(entry->second, measure))
          matches.push_back(*match);
      }
    }
    std::ranges::stable_sort(matches, std::greater(), &Match::digits);
    // Each that is taken gives its neighbours a boundary.
    for (std::size_t before = SIZE_MAX; std::exchange(before, taken_.size()) != taken_.size();) {
      const auto next =
          std::ranges::find_if(matches, [&](const Match& match) { return convinces(match); });
      if (next != matches.end()) taken_.push_back(*next);
    }
    for (const Match& match : taken_) state(match);
  }

 private:
  void add_figure(Span span, const Column* column = nullptr) {
    std::vector<std::string_view> fields;
    fields.reserve(rows_.size());
    for (const Row* row : rows_) fields.push_back(trim(row->at(span)));
    Column probe;
    if (column != nullptr && column->is_number()) {
      probe.number = column->number;
    } else if (!take_as_numbers(probe, fields)) {
      if (!draft_.is_fixed()) return;
      probe.number = {.whole = true, .sign = Sign::overpunch};
    }
    Figure figure{span, {}, probe.number};
    probe.number.implied_places = 0;
    for (const std::string_view field : fields)
      figure.values.push_back(field.empty() ? Decimal::unknown()
                                            : parse_number(field, probe.number));
    if (const std::string digits = digits_of(figure.values);
        !digits.empty() && std::ranges::all_of(figure.values, &Decimal::exact))
      figures_.emplace(digits, std::move(figure));
  }

  [[nodiscard]] bool all_have(std::uint32_t at, std::string_view any) const {
    return std::ranges::all_of(rows_, [&](const Row* row) {
      return any.contains(at < row->units.size() ? row->units[at] : ' ');
    });
  }

  void add_any_figures() {
    const std::uint32_t width = table_.columns.back().span.end();
    for (std::uint32_t first = 0; first < width; ++first) {
      const bool is_marker = !table_.marker.empty() && first >= table_.marker_at.offset &&
                             first < table_.marker_at.end();
      if (is_marker || all_have(first, "0 ") || !all_have(first, "0123456789+- ")) continue;
      for (std::uint32_t end = first + 1; end <= std::min(first + kWidestFigure, width); ++end) {
        // Zeros after the cents are more likely the next field's.
        const std::size_t point = rows_[0]->at({first, end - first}).find_last_of(".,");
        const bool is_too_long = point != std::string_view::npos && first + point + 3 < end &&
                                 all_have(end - 1, "0") && all_have(end, "0123456789");
        if (!all_have(end - 1, " ") && !is_too_long) add_figure({first, end - first});
        if (!all_have(end - 1, "0123456789+-., ")) break;
      }
    }
  }

  [[nodiscard]] static std::optional<Match> compare(const Figure& figure, const Measure& measure) {
    // An implied point can only be told where the other side writes its own.
    const int stated =
        figure.format.whole ? 0 : std::ranges::max(figure.values, {}, &Decimal::scale).scale;
    const int computed = std::ranges::max(measure.values, {}, &Decimal::scale).scale;
    const int implied =
        measure.count.empty() && (stated == 0) != (computed == 0) ? computed - stated : 0;
    for (const int places : {0, implied}) {
      const auto agree = [&](const Decimal& left, const Decimal& right) {
        return shifted(left, std::max(places, 0)) == shifted(right, std::max(-places, 0));
      };
      if (!std::ranges::equal(figure.values, measure.values, agree)) continue;
      std::set<std::string> distinct;
      for (const Decimal& value : figure.values)
        distinct.insert(to_string(abs(Decimal::of(value.units))));
      std::size_t digits = 0;
      for (const std::string& value : distinct) digits += value.size();
      return Match{&figure, &measure, places, digits};
    }
    return std::nullopt;
  }

  /// Six digits are too often one by chance.
  [[nodiscard]] static bool is_date(const Column& column) {
    return column.date && column.span.width >= 8;
  }

  [[nodiscard]] bool is_boundary(std::uint32_t at) const {
    return at == 0 ||
           (!table_.marker.empty() &&
            (at == table_.marker_at.end() || at == table_.marker_at.offset)) ||
           std::ranges::any_of(
               taken_, [&](const Match& other) { return other.figure->span.end() == at; }) ||
           std::ranges::any_of(table_.columns, [&](const Column& column) {
             return is_date(column) && (column.span.offset == at || column.span.end() == at);
           });
  }

  /// A sum of one row is just that row's value, which an identifier in two rows would be too.
  [[nodiscard]] bool may_be_copied(const Measure& measure) const {
    const Row* first = draft_.tables[measure.table].rows[0];
    const std::string_view field = first->at(measure.span);
    return measure.is_column && first < rows_[0] && (field.starts_with('0') || field.contains('.'));
  }

  [[nodiscard]] bool convinces(const Match& match) const {
    const Span span = match.figure->span;
    const Measure& measure = *match.measure;
    if (std::ranges::any_of(taken_, [&](const Match& other) {
          return overlap(span, other.figure->span) || other.measure == &measure;
        }))
      return false;
    if (measure.count.empty() && measure.is_of_one_row && !may_be_copied(measure)) return false;
    // Those are picked from thousands.
    const bool is_one_of_many =
        !measure.is_column || !measure.condition.empty() || measure.kept_digits > 0;
    const std::size_t least = is_one_of_many ? 5 : (measure.count.empty() ? 2 : 1);
    if (!may_cut_) return match.digits >= least;

    const bool is_in_date = std::ranges::any_of(table_.columns, [&](const Column& column) {
      return is_date(column) && overlap(span, column.span);
    });
    const bool starts_well = is_boundary(padded(span).offset) ||
                             padded(span).width > span.width + 1 ||
                             !all_have(span.offset - 1, "0123456789.,");
    const bool ends_well = is_boundary(span.end()) ||
                           (is_apart(span) && !all_have(span.end(), ".,")) ||
                           (all_have(span.end(), "0") && all_have(span.end() + 1, "0"));
    const std::size_t wanting =
        (starts_well ? 0 : 2) + (ends_well ? 0 : 1) + (is_in_date ? kProof : 0);
    return match.digits >= std::min(least + wanting, kProof + (is_one_of_many ? 1 : 0));
  }

  [[nodiscard]] bool is_apart(Span span) const {
    return !all_have(span.end(), "0123456789") ||
           std::ranges::any_of(taken_, [&](const Match& other) {
             return padded(other.figure->span).offset == span.end();
           });
  }

  /// With the zeros or the spaces before it, and a sign before those.
  [[nodiscard]] Span padded(Span span) const {
    const std::uint32_t end = span.end();
    std::uint32_t first = span.offset;
    const bool has_zeros = all_have(first - 1, "0");
    while (!is_boundary(first) && end - first < kWidestFigure &&
           all_have(first - 1, has_zeros ? "0" : " "))
      --first;
    if (has_zeros && !is_boundary(first) && all_have(first - 1, "+")) --first;
    return {first, end - first};
  }

  /// A run of digits takes the zeros before it.
  [[nodiscard]] Span span_of(const Measure& measure) const {
    const Table& table = draft_.tables[measure.table];
    Span span = measure.span;
    if (measure.is_column) return span;
    const Span around = std::ranges::find_if(table.columns, [&](auto& each) {
                          return each.span.end() >= std::max(span.offset, 1U);
                        })->span;
    const auto is_padding = [&](Span unit) {
      return has_room(table, unit) &&
             std::ranges::all_of(table.fields(unit), [](auto text) { return text == "0"; });
    };
    while (span.offset > around.offset && is_padding({span.offset - 1, 1}))
      span = {span.offset - 1, span.width + 1};
    return span;
  }

  /// An earlier total may have cut its table otherwise.
  [[nodiscard]] bool can_state(const Measure& measure) const {
    if (!measure.count.empty()) return true;
    const Table& table = draft_.tables[measure.table];
    Column probe;
    return has_room(table, span_of(measure)) &&
           take_as_numbers(probe, table.fields(span_of(measure))) &&
           (measure.condition.empty() ||
            std::ranges::any_of(table.columns, [&](const Column& column) {
              return column.span.offset == measure.code.offset &&
                     column.span.width == measure.code.width &&
                     column.type == spec::ColumnType::text;
            }));
  }

  [[nodiscard]] Column& addend_of(const Measure& measure) {
    Table& table = draft_.tables[measure.table];
    if (!measure.condition.empty()) column_at(table, measure.code).is_in_total = true;
    const Span span = span_of(measure);
    Column& column = column_at(table, span);
    if (!column.is_number()) {
      drop_type(column);
      take_as_numbers(column, table.fields(span));
      // It only looked like an account's number.
      if (table.rows[0]->at(span).starts_with("00")) column.sensitive = looks_sensitive(column, {});
    }
    column.is_in_total = true;
    if (column.heading.empty() && column.name.starts_with("text_"))
      column.name.replace(0, 4, "number");
    if (column.heading.empty()) column.doubts.clear();
    return column;
  }

  void state(const Match& match) {
    const Measure& measure = *match.measure;
    const Span span = may_cut_ ? padded(match.figure->span) : match.figure->span;
    if (!has_room(table_, span) || !can_state(measure)) return;
    Column& column = column_at(table_, span);
    if (!column.is_number()) {
      drop_type(column);
      if (!take_as_numbers(column, table_.fields(span))) return;
    }
    column.sensitive = false;
    column.is_in_total = true;
    if (column.heading.empty()) column.doubts.clear();
    column.equals = measure.count;
    std::string name = measure.name;
    if (measure.count.empty()) {
      Column& addend = addend_of(measure);
      share_places(match.places, column, addend);
      name = "total_" + addend.name;
      column.equals = fmt::format("sum({}.{}{}{})", draft_.tables[measure.table].name, addend.name,
                                  measure.condition.empty() ? "" : " where ", measure.condition);
      if (measure.kept_digits > 0) column.equals += " % 1" + std::string(measure.kept_digits, '0');
    }
    if (column.heading.empty()) column.name = namer_.name(name, "");
    if (measure.count == "lines() - 1")
      column.doubts.emplace_back(
          "it counts the header or the trailer, but not both; or the sample is one row out");
    if (!measure.condition.empty())
      column.doubts.emplace_back("the condition has only the codes that the sample does");
    if (match.digits < (may_cut_ && !is_apart(span) ? 3U : 2U) &&
        !has_word(column.heading, "count total records rows"))
      column.doubts.emplace_back("so small a figure may agree by chance");
  }

  static void share_places(int places, Column& total, Column& addend) {
    const auto imply = [](Column& column, int implied) {
      if (implied == 0 || !column.number.whole) return;
      column.type = spec::ColumnType::decimal;
      column.number.implied_places = implied;
    };
    if (places != 0) return imply(places > 0 ? total : addend, std::abs(places));
    if (!total.number.whole || !addend.number.whole) return;
    const int known = std::max(total.number.implied_places, addend.number.implied_places);
    imply(total, known);
    imply(addend, known);
    if (known == 0 && addend.heading.empty())
      addend.doubts = {"if this is money, it and its totals need type = \"decimal\" and a `scale`"};
  }

  Draft& draft_;
  Table& table_;
  bool may_cut_;
  std::vector<const Row*> rows_;  // one for each instance
  std::multimap<std::string, Figure> figures_;
  std::vector<Match> taken_;
  Namer namer_;
};

void find_totals_in(Draft& draft, const Part& sequence, std::span<const Tally> census,
                    bool may_cut) {
  // Inner groups first: they have more instances to cut the addends by.
  for (const Part& part : sequence.parts) {
    if (!part.parts.empty() && !part.is_choice) find_totals_in(draft, part, {}, may_cut);
  }
  Scope scope{sequence, {}, census};
  for (const Part::Stretch stretch : sequence.instances) {
    const auto rows = std::span(draft.rows).subspan(stretch.begin, stretch.end - stretch.begin);
    const bool is_whole = !census.empty() || std::ranges::none_of(rows, &Row::follows_gap);
    if (is_whole && scope.instances.size() < kMostInstances) scope.instances.push_back(stretch);
  }
  for (const Part& part : sequence.parts) {
    if (part.is_one_row() && !scope.instances.empty())
      Matcher(draft, draft.tables[part.table], scope, may_cut)
          .run(measures_of(draft, scope, may_cut));
  }
}

}  // namespace

void find_totals(Draft& draft, std::span<const Tally> census, bool may_cut) {
  find_totals_in(draft, draft.structure, census, may_cut);
}

}  // namespace flatproof::infer
