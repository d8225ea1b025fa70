// A shift is one boundary in the wrong place: the column before it is too wide or too narrow, and
// those after it have moved. Each boundary is tried. Rules cannot tell one text column from
// another, so among the readings that pass, the spacing of the text decides.
#include <algorithm>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "checks/codes.hpp"
#include "engine/causes.hpp"
#include "engine/locate.hpp"
#include "engine/ruler.hpp"
#include "engine/shape.hpp"

namespace flatproof::engine {
namespace {

using spec::Padding;
using Fields = std::vector<std::string_view>;

constexpr int kLongestShift = 8;

std::vector<Shift> shifts_to_try(const Ruler& ruler, int surplus) {
  std::vector<Shift> shifts;
  for (std::size_t from = 0; from < ruler.size() && std::abs(surplus) <= kLongestShift; ++from) {
    for (const int by : surplus != 0 ? std::vector{surplus} : std::vector{1, -1, 2, -2}) {
      if (static_cast<int>(ruler.offset(from)) + by < 0) continue;
      shifts.push_back({from, by, ruler.size()});
      if (surplus == 0 && from > 0 && from + 1 < ruler.size()) shifts.push_back({from, by, from});
    }
  }
  return shifts;
}

/// The column that lost or gained a character may be past repair, as may one that was pushed off
/// the end of a row of the right length. All the others must pass.
bool repairs(const RowView& row, const Ruler& ruler, Shift shift, const Trials::Failing& failing) {
  const auto culprit = ruler.culprit(shift);
  const auto is_spoilt = [&](ColumnId column) {
    return (culprit && column == ruler.id(*culprit)) ||
           (row.sound() && column == ruler.id(ruler.size() - 1));
  };
  return std::ranges::all_of(failing, is_spoilt) && !ruler.mistakes_marker(shift) &&
         !ruler.loses_data(row, shift);
}

std::string distance(int by, const spec::Framing& framing) {
  return counted(std::abs(by), framing.units == spec::Units::bytes ? "byte" : "character");
}

std::string at_of(spec::Span span) { return fmt::format("\"{}-{}\"", span.offset + 1, span.end()); }

Diagnosis shift_at(const RowView& row, const Ruler& ruler, Shift shift) {
  const spec::Column& first = ruler.column(shift.from);
  const std::uint32_t start =
      std::min(ruler.offset(shift.from), ruler.span(shift.from, shift).offset);
  return {.code = &codes::kOffByOne,
          .wording = {},
          .spec = first.place,
          .at = Locator(row, false).bytes_of(spec::Span{start, to_u32(std::abs(shift.by))}),
          .column = ruler.is_of_segment() ? std::nullopt : std::optional(ruler.id(shift.from))};
}

Diagnosis describe(const RowView& row, const Ruler& ruler, const std::vector<Shift>& best) {
  // Of boundaries that fit as well, the first with data after it is where the eye sees the shift.
  const auto visible = std::ranges::find_if(best, [&](Shift each) {
    return !is_blank(row.typed().batch.slice(row.row(), ruler.span(each.from, each)));
  });
  const Shift shift = visible != best.end() ? *visible : best.front();
  Diagnosis diagnosis = shift_at(row, ruler, shift);
  const spec::Column& first = ruler.column(shift.from);
  diagnosis.wording.message =
      Message("{} starts {} {}, at {} and not {}{}", first.name,
              distance(shift.by, row.file().framing), shift.by > 0 ? "late" : "early",
              ruler.span(shift.from, shift).offset + 1, ruler.offset(shift.from) + 1,
              shift.until > shift.from && shift.from + 1 < ruler.size()
                  ? ", and the columns after it move too"
                  : "");
  Names culprits;
  for (const Shift each : best) {
    const auto culprit = ruler.culprit(each);
    if (culprit && each.by == shift.by &&
        !std::ranges::contains(culprits, ruler.column(*culprit).name)) {
      culprits.push_back(ruler.column(*culprit).name);
    }
  }
  const std::string cause = culprits.empty() ? ""
                                             : fmt::format("{} is too {}; ", listed(culprits, "or"),
                                                           shift.by > 0 ? "wide" : "narrow");
  const bool others_fit = row.file().surveyed(row.table_id()).clean_rows > 0;
  spec::Span corrected = ruler.span(shift.from, shift);
  corrected.offset -= std::min(corrected.offset, ruler.start());
  diagnosis.wording.help =
      others_fit ? Message("{}other {} rows fit the layout, so this row is the likelier culprit",
                           cause, row.table().name)
                 : Message("{}if the layout is the culprit, and not this row, give {} at = {}",
                           cause, first.name, at_of(corrected));
  return diagnosis;
}

/// The row has the right length in the units that the layout does not count.
std::optional<Diagnosis> find_other_units(const RowView& row, Trials& trials) {
  const Ruler ruler(row.file().spec(), row.table_id());
  const bool counts_bytes = row.file().framing.units == spec::Units::bytes;
  const std::string_view text = row.typed().batch.text(row.row());
  spec::Framing other = row.file().framing;
  other.units = counts_bytes ? spec::Units::characters : spec::Units::bytes;
  std::vector<std::size_t> starts;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view character = first_characters(rest, 1);
    starts.insert(starts.end(), read::units_of(character, other), text.size() - rest.size());
    rest.remove_prefix(character.size());
  }
  if (starts.size() != row.table().row_length) return std::nullopt;
  starts.push_back(text.size());

  Fields fields(row.table().columns.size());
  for (std::size_t i = 0; i < ruler.size(); ++i) {
    const spec::Span span = ruler.column(i).span;
    fields[ruler.id(i)] =
        read::unpadded(text.substr(starts[span.offset], starts[span.end()] - starts[span.offset]),
                       ruler.column(i).padding);
  }
  trials.add(fields);
  if (!trials.run(row.table_id())[0].empty()) return std::nullopt;

  const auto wide = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char c) { return to_byte(c) >= 0x80; }) - text.begin());
  const char* sender = counts_bytes ? "characters" : "bytes";
  return Diagnosis{.code = &codes::kOffByOne,
                   .wording = {Message("the sender pads by {}, but the layout counts {}, so the "
                                       "columns after this character move",
                                       sender, counts_bytes ? "bytes" : "characters"),
                               Message("set units = \"{}\"", sender)},
                   .spec = row.file().layout().place,
                   .at = {wide, wide + first_characters(text.substr(wide), 1).size()},
                   .is_of_file = true};
}

/// The row's own columns, and then each of its segments that has text.
std::vector<Ruler> parts_of(const RowView& row) {
  const spec::Spec& spec = row.file().spec();
  std::vector<Ruler> parts{{spec, row.table_id()}};
  for (TableId id = 0; row.table().has_segments && id < spec.tables.size(); ++id) {
    const spec::Table& table = spec.table(id);
    if (table.origin != spec::Origin::segment || table.host != row.table().base) continue;
    for (std::uint32_t start = table.segments.offset; start < table.segments.end();
         start += table.row_length) {
      // What a shift has pushed over from the segment before does not make one.
      const std::uint32_t pushed = std::min<std::uint32_t>(kLongestShift, table.row_length / 2);
      if (!is_blank(
              row.typed().batch.slice(row.row(), {start + pushed, table.row_length - pushed})))
        parts.emplace_back(spec, id, start);
    }
  }
  return parts;
}

/// The part in which a row of the wrong length goes astray: the first that fails, if all after it
/// pass once they are moved.
std::optional<Ruler> part_astray(const RowView& row, int surplus, Trials& trials) {
  const std::vector<Ruler> parts = parts_of(row);
  const auto passes = [&](const Ruler& part, int by) {
    part.add(row, by == 0 ? part.none() : Shift{0, by, part.size()}, trials);
    return trials.run(part.table_id())[0].empty();
  };
  const auto astray =
      std::find_if(parts.begin(), parts.end() - 1, [&](auto& part) { return !passes(part, 0); });
  if (!std::all_of(astray + 1, parts.end(), [&](auto& part) { return passes(part, surplus); }))
    return std::nullopt;
  return *astray;
}

}  // namespace

bool looks_shifted(const RowView& row) {
  return std::ranges::any_of(row.table().columns, [&](const spec::Column& column) {
    return !column.absent && column.padding == Padding::after &&
           oddities(read::unpadded(row.typed().batch.slice(row.row(), column.span), column.padding),
                    column.padding) > 0;
  });
}

std::optional<Diagnosis> find_shift(const RowView& row, Trials& trials) {
  int surplus = static_cast<int>(row.row().width) - static_cast<int>(row.table().row_length);
  if (row.row().mapped && surplus != 0) {
    if (auto diagnosis = find_other_units(row, trials)) return diagnosis;
  }
  const bool has_length = row.sound();
  if (!has_length && surplus == 0) return std::nullopt;  // A boundary cuts a character.
  if (has_length) surplus = 0;
  const auto part =
      has_length ? Ruler(row.file().spec(), row.table_id()) : part_astray(row, surplus, trials);
  if (!part) return std::nullopt;
  const Ruler& ruler = *part;

  std::vector<Shift> shifts = shifts_to_try(ruler, surplus);
  if (row.file().framing.line_end_in_length && surplus != 0 && surplus != -2) {
    std::ranges::copy(shifts_to_try(ruler, surplus + 2), std::back_inserter(shifts));
  }
  std::vector<int> odd;
  odd.reserve(shifts.size());
  for (const Shift shift : shifts) odd.push_back(ruler.add(row, shift, trials));
  const int odd_as_is = ruler.add(row, ruler.none(), trials);
  const std::vector<Trials::Failing> failing = trials.run(ruler.table_id());

  // A wrong length is one sign of a shift. It is a second if the row stops inside a right-aligned
  // column, or has text past its end.
  const int signs_in_length =
      has_length ? 0 : (is_trimmed(row.file(), row.typed().batch, row.row(), row.table()) ? 1 : 2);
  std::vector<Shift> best;
  int best_score = std::numeric_limits<int>::max();
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    if (!repairs(row, ruler, shifts[i], failing[i])) continue;
    const auto is_cured = [&](ColumnId column) {
      return !std::ranges::contains(failing[i], column);
    };
    const auto spoilt = static_cast<int>(failing[i].size());
    // One cured column can be chance, so it takes a second sign.
    const auto signs = std::ranges::count_if(failing.back(), is_cured) + signs_in_length +
                       std::max(odd_as_is - odd[i], 0);
    const int score = 10 * spoilt + 2 * odd[i] + (shifts[i].until < ruler.size() ? 1 : 0);
    if (signs < 2 + spoilt || score > best_score) continue;
    if (std::exchange(best_score, score) != score) best.clear();
    best.push_back(shifts[i]);
  }
  return best.empty() ? std::nullopt : std::optional(describe(row, ruler, best));
}

std::optional<Diagnosis> find_common_shift(const TypedBatch& typed,
                                           std::span<const std::uint32_t> rows, Trials& trials,
                                           bool& moves_all_columns) {
  const RowView first(typed, rows[0]);
  const Ruler ruler(first.file().spec(), first.table_id());
  const auto same_width = [&](std::uint32_t row) {
    return typed.batch.rows[row].width == first.row().width;
  };
  const int surplus = first.sound() ? 0
                                    : static_cast<int>(first.row().width) -
                                          static_cast<int>(first.table().row_length);
  if (surplus != 0 && !std::ranges::all_of(rows, same_width)) return std::nullopt;

  const auto judge = [&](Shift shift) {
    int odd = 0;
    for (const std::uint32_t row : rows) odd += ruler.add({typed, row}, shift, trials);
    const auto failing = trials.run(first.table_id());
    return std::pair(static_cast<std::size_t>(
                         std::ranges::count_if(failing, [](auto& each) { return !each.empty(); })),
                     odd);
  };
  const auto [failing_as_is, odd_as_is] = judge(ruler.none());
  const bool end_is_wrong =
      surplus != 0 && !is_trimmed(first.file(), typed.batch, first.row(), first.table());
  std::optional<Shift> best;
  int least_odd = 0;
  for (const Shift shift : shifts_to_try(ruler, surplus)) {
    const auto [failing, odd] = judge(shift);
    const int doubt = ruler.loses_data(first, shift) ? 1 : 0;
    // A few rows may have faults of their own.
    const bool helps =
        failing * 8 <= failing_as_is &&
        (failing_as_is * 2 >= rows.size() || end_is_wrong || (surplus != 0 && odd < odd_as_is));
    if (helps && odd <= odd_as_is && !ruler.mistakes_marker(shift) &&
        (!best || odd + doubt < least_odd)) {
      best = shift;
      least_odd = odd + doubt;
    }
  }
  if (!best) return std::nullopt;

  Names corrected;
  for (std::size_t i = ruler.culprit(*best).value_or(best->from);
       i < ruler.size() && i <= best->until; ++i) {
    corrected.push_back(
        fmt::format("{} at = {}", ruler.column(i).name, at_of(ruler.span(i, *best))));
  }
  moves_all_columns = best->from == 0;
  const bool zero_based = moves_all_columns && best->by == 1;
  Diagnosis diagnosis = shift_at(first, ruler, *best);
  diagnosis.wording = {
      Message("in every {} row, {} starts {} {} than the layout says", first.table().name,
              ruler.column(best->from).name, distance(best->by, first.file().framing),
              best->by > 0 ? "later" : "earlier"),
      Message("the layout is the likelier culprit{}; give {}",
              zero_based ? ": its positions seem to count from 0, and must count from 1" : "",
              listed(corrected, "and"))};
  diagnosis.is_of_file = true;
  return diagnosis;
}

}  // namespace flatproof::engine
