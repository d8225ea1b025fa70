// Every number that a control row can be read to hold is set against everything that can be counted
// or added up. A match of many digits is proof by itself. One of few, such as a count of 5, needs
// the padding and the end of a field around it.
#include "infer/totals.hpp"

#include <algorithm>
#include <set>

#include "infer/figures.hpp"
#include "infer/kinship.hpp"
#include "infer/state_total.hpp"

namespace flatproof::infer {
namespace {

using spec::Span;

constexpr std::size_t kMostInstances = 60;
constexpr std::size_t kProof = 7;  // digits

struct Match {
  const Figure* figure;
  const Measure* measure;
  int places;          // that the figure implies beyond what the measure does; may be negative
  std::size_t digits;  // that agree
  int kinship = 0;     // of their names, which tells debits from the credits that equal them
};

Decimal shifted(Decimal value, int places) {
  value.scale += places;
  return value;
}

class Matcher {
 public:
  /// `rows` has one for each instance.
  Matcher(Draft& draft, Table& table, const std::vector<const Row*>& rows, bool may_cut)
      : draft_(draft),
        table_(table),
        may_cut_(may_cut),
        first_row_(rows[0]),
        figures_(table, rows, may_cut) {}

  void run(const std::vector<Measure>& measures) {
    std::vector<Match> matches;
    for (const Measure& measure : measures) {
      for (const Figure* figure : figures_.like(measure.values)) {
        if (const std::optional<Match> match = compare(*figure, measure))
          matches.emplace_back(*match).kinship = kinship(draft_, table_, figure->span, measure);
      }
    }
    std::ranges::stable_sort(matches, std::greater(), [](const Match& match) {
      return std::pair(match.digits, match.kinship);
    });
    // Each that is taken gives its neighbours a boundary.
    for (std::size_t before = SIZE_MAX; std::exchange(before, taken_.size()) != taken_.size();) {
      const auto next =
          std::ranges::find_if(matches, [&](const Match& match) { return convinces(match); });
      if (next != matches.end()) taken_.push_back(*next);
    }
    for (const Match& match : taken_) state(match, matches);
    doubt_near_sums(draft_, table_, figures_, measures);
  }

 private:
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
    return measure.is_column && first < first_row_ &&
           (field.starts_with('0') || field.contains('.'));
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
                             !figures_.all_have(span.offset - 1, "0123456789.,");
    const bool ends_well =
        is_boundary(span.end()) || (is_apart(span) && !figures_.all_have(span.end(), ".,")) ||
        (figures_.all_have(span.end(), "0") && figures_.all_have(span.end() + 1, "0"));
    const std::size_t wanting =
        (starts_well ? 0 : 2) + (ends_well ? 0 : 1) + (is_in_date ? kProof : 0);
    return match.digits >= std::min(least + wanting, kProof + (is_one_of_many ? 1 : 0));
  }

  [[nodiscard]] bool is_apart(Span span) const {
    return !figures_.all_have(span.end(), "0123456789") ||
           std::ranges::any_of(taken_, [&](const Match& other) {
             return padded(other.figure->span).offset == span.end();
           });
  }

  /// With the zeros or the spaces before it, and a sign before those.
  [[nodiscard]] Span padded(Span span) const {
    const std::uint32_t end = span.end();
    std::uint32_t first = span.offset;
    const bool has_zeros = figures_.all_have(first - 1, "0");
    while (!is_boundary(first) && end - first < kWidestFigure &&
           figures_.all_have(first - 1, has_zeros ? "0" : " "))
      --first;
    if (has_zeros && !is_boundary(first) && figures_.all_have(first - 1, "+")) --first;
    return {first, end - first};
  }

  /// Another sum of the same rows that fits as well, if there is one.
  [[nodiscard]] std::string rival_of(const Match& match, const std::vector<Match>& matches) const {
    const Measure& taken = *match.measure;
    for (const Match& other : matches) {
      const Measure& measure = *other.measure;
      const Column* addend = addend_in(draft_, measure);
      if (addend != nullptr && taken.count.empty() && other.figure == match.figure &&
          &measure != &taken && other.kinship == match.kinship && measure.table == taken.table &&
          measure.condition.empty() == taken.condition.empty())
        return sum_text(draft_.tables[measure.table], *addend, measure);
    }
    return {};
  }

  void state(const Match& match, const std::vector<Match>& matches) {
    const std::string rival = rival_of(match, matches);
    const Span span = may_cut_ ? padded(match.figure->span) : match.figure->span;
    Column* column = state_total(draft_, table_, span, *match.measure, match.places, namer_);
    if (column == nullptr) return;
    if (!rival.empty()) column->doubts.push_back("in this sample it equals " + rival + " too");
    if (match.digits < (may_cut_ && !is_apart(span) ? 3U : 2U) &&
        !has_word(column->heading, "count total records rows"))
      column->doubts.emplace_back("so small a figure may agree by chance");
  }

  Draft& draft_;
  Table& table_;
  bool may_cut_;
  const Row* first_row_;
  Figures figures_;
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
    if (!part.is_one_row() || scope.instances.empty()) continue;
    Table& table = draft.tables[part.table];
    std::vector<const Row*> rows;
    for (const Part::Stretch stretch : scope.instances)
      rows.append_range(rows_in(draft, table, stretch));
    if (rows.size() == scope.instances.size())
      Matcher(draft, table, rows, may_cut).run(measures_of(draft, scope, may_cut));
  }
}

}  // namespace

void find_totals(Draft& draft, std::span<const Tally> census, bool may_cut) {
  find_totals_in(draft, draft.structure, census, may_cut);
}

}  // namespace flatproof::infer
