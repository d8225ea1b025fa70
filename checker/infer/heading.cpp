#include "infer/heading.hpp"

#include <algorithm>
#include <set>
#include <span>

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "infer/names.hpp"
#include "infer/rows.hpp"
#include "pattern/pattern.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

constexpr std::size_t kRowsSearched = 25;
constexpr std::size_t kRowsCompared = 200;

constexpr std::string_view kHeadingWords =
    "id no num number name surname firstname lastname code type date time amount total qty "
    "quantity price description comment comments memo note notes status key value account email "
    "phone address city state country currency title category label first last employee worker "
    "ssn field column";

std::size_t filled_fields(const Row& row) {
  return row.fields.size() - std::ranges::count_if(row.fields, is_blank);
}

/// No heading is an address, an amount or a long number, and the draft must not copy one.
bool is_surely_data(std::string_view text) {
  static const pattern::Pattern data(
      R"([^@ ]+@[^@ ]+\.[^@ ]+|[-$]?\d[\d,]{2,}\.\d\d|([-+() ]*\d){9,})");
  return data.matches(trim(text));
}

struct Evidence {
  int names = 0;   // fields that are worded as headings are
  int unlike = 0;  // fields with no digit, above fields that have them
  int alike = 0;   // fields that could be data
  int figures = 0;
};

void weigh(std::string_view field, std::uint32_t index, std::span<const Row> below,
           const Names& known, Evidence& evidence) {
  std::size_t filled = 0;
  std::size_t figures = 0;
  std::size_t with_digits = 0;
  std::size_t repeats = 0;
  for (const Row& row : below) {
    const std::string_view value = trim(row.at({index, 1}));
    filled += value.empty() ? 0 : 1;
    figures += is_figure(value) ? 1 : 0;
    with_digits += std::ranges::any_of(value, is_digit) || value.find('@') < value.size() ? 1 : 0;
    repeats += value == field ? 1 : 0;
  }
  const bool has_digit = std::ranges::any_of(field, is_digit);
  if (is_figure(field)) {
    ++evidence.figures;
  } else if (field.find('@') < field.size() || repeats > 2 ||
             (repeats > 0 && (below.size() < 8 || !has_word(field, kHeadingWords)))) {
    ++evidence.alike;
  } else if (has_word(field, kHeadingWords) || std::ranges::contains(known, snake_case(field))) {
    ++evidence.names;
  } else if ((has_digit ? figures : with_digits) * 4 > filled * 3) {
    ++evidence.unlike;
  }
}

/// Whether its first field and those below are the markers of tables: `H`, over `D` and `T`.
bool is_marked(const Row& row, std::span<const Row> below) {
  const std::string& marker = row.fields[0];
  std::set<std::string_view> markers;
  for (const Row& other : below) {
    if (other.fields[0].size() == marker.size()) markers.insert(other.fields[0]);
  }
  return marker.size() <= 3 && marker == to_upper(marker) && !markers.empty() &&
         markers.size() * 2 <= below.size();
}

bool is_header(const Row& row, std::span<const Row> below, const Names& known) {
  if (std::ranges::any_of(row.fields, is_surely_data)) return false;
  below = below.first(std::min(below.size(), kRowsCompared));
  Evidence evidence;
  for (std::uint32_t i = 0; i < row.fields.size(); ++i) {
    if (!is_blank(row.fields[i])) weigh(trim(row.fields[i]), i, below, known, evidence);
  }
  const auto [names, unlike, alike, figures] = evidence;
  // Years and sizes can be headings too, but not alone.
  if (figures > 0 || is_marked(row, below)) return names > 1 && names > alike + figures / 4;
  // A cost center called `Account Services` is no heading.
  const bool is_enough = unlike > 0 || names * 2 >= static_cast<int>(filled_fields(row));
  return is_enough && names + unlike > 2 * alike;
}

/// The engine finds columns by their headings, so each needs one of its own.
bool can_match_by_name(const Names& headings, const std::vector<Row>& rows) {
  std::set<std::string> distinct;
  for (const std::string& heading : headings) distinct.insert(to_lower(heading));
  return !distinct.contains("") && distinct.size() == headings.size() &&
         std::ranges::all_of(headings, is_utf8) &&
         std::ranges::all_of(rows, [&](const Row& row) { return row.width() <= headings.size(); });
}

void skip_to(Draft& draft, std::size_t index) {
  std::vector<Row>& rows = draft.rows;
  // A row past a gap has no line; its title can then stay.
  if (index == 0 || rows[index].line == 0) return;
  draft.framing.skip_lines = to_u32(rows[index].line - 1);
  rows.erase(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace

Headings take_underlined_headings(Draft& draft) {
  const std::vector<Row>& rows = draft.rows;
  for (std::size_t i = 1; i + 1 < std::min(rows.size(), kRowsSearched); ++i) {
    const std::string& rule = rows[i].units;
    if (rule.find_first_not_of("-= ") != std::string::npos) continue;
    // Such a line is also drawn above totals.
    const Names words = absl::StrSplit(rows[i - 1].units, ' ', absl::SkipEmpty());
    if (std::ranges::any_of(words, is_surely_data)) break;
    Headings headings;
    for (std::size_t start = 0, end = 0; start < rule.size(); start = end) {
      end = rule.find_first_not_of(' ', rule.find(' ', rule.find_first_not_of(' ', start)));
      const std::string_view text =
          trim(rows[i - 1].at({to_u32(start), to_u32(std::min(end, spec::kLongestRow) - start)}));
      headings.push_back({is_ascii(text) ? std::string(text) : "", to_u32(start)});
    }
    skip_to(draft, i + 1);
    return headings.size() > 1 ? headings : Headings();
  }
  return {};
}

Headings take_headings(Draft& draft, const Names& known) {
  std::vector<Row>& rows = draft.rows;
  const std::size_t width = usual_width(pointers_to(rows));

  std::size_t fullest = 0;  // a title has fewer fields than the header row under it
  for (std::size_t i = 0; i < std::min(rows.size(), kRowsSearched); ++i) {
    const std::size_t filled = filled_fields(rows[i]);
    if (filled <= fullest || (i == 0 && rows[0].fields[0] == "HDR")) continue;
    fullest = filled;
    if (filled * 2 < width || (filled < 2 && width > 1) ||
        !is_header(rows[i], std::span(rows).subspan(i + 1), known))
      continue;

    Names headings;
    for (const std::string& field : rows[i].fields) headings.emplace_back(trim(field));
    if (i + 1 == rows.size() && !can_match_by_name(headings, {})) break;
    if (std::ranges::none_of(headings, [](auto& each) { return has_word(each, kHeadingWords); }) &&
        known.empty())
      draft.doubts.push_back(fmt::format(
          "line {} is taken for the header row, since it has words where the rest have figures",
          rows[i].line));
    skip_to(draft, i);
    draft.framing.header_row = can_match_by_name(headings, rows);
    if (draft.framing.header_row) {
      rows.erase(rows.begin());
    } else {
      skip_to(draft, 1);
      draft.doubts.emplace_back(
          "the header row does not name each field once, so it is skipped and never checked");
    }
    Headings placed;
    for (const std::string& heading : headings) placed.push_back({heading, to_u32(placed.size())});
    return placed;
  }

  const auto is_title = [&](const Row& row) {
    return width > 2 && filled_fields(row) == 1 && row.fields[0].size() > 3;
  };
  const auto titles =
      static_cast<std::size_t>(std::ranges::find_if_not(rows, is_title) - rows.begin());
  if (titles < std::min(rows.size(), kRowsSearched)) skip_to(draft, titles);
  if (std::ranges::none_of(rows[0].fields,
                           [](auto& field) { return std::ranges::any_of(field, is_digit); }))
    draft.doubts.emplace_back(
        "the first row is taken as data; if it is not, set header_row = true");
  return {};
}

}  // namespace flatproof::infer
