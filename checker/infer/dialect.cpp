// Each dialect is tried with the plain reader, and scored by two things: whether its rows have a
// regular number of fields, and whether those fields look whole. Regularity alone is fooled by
// decimal commas and by times; a field that still holds a likelier separator gives those away.
#include "infer/dialect.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "infer/rows.hpp"
#include "read/frame.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

using spec::Framing;

constexpr std::size_t kRowsTried = 300;
constexpr std::size_t kBytesTried = 128U << 10U;
constexpr double kOneColumn = 0.55;  // what a separator must beat

struct Separator {
  std::string_view text;
  double likelihood;
};

constexpr std::array<Separator, 14> kSeparators{{{",", 0.98},
                                                 {";", 1},
                                                 {"\t", 1},
                                                 {"|", 1},
                                                 {"||", 0.99},
                                                 {"|~|", 1.05},
                                                 {"~", 0.9},
                                                 {"^", 0.9},
                                                 {"\x1F", 1},
                                                 {"\x01", 1},
                                                 {"¦", 1},
                                                 {"*", 0.7},
                                                 {":", 0.68},
                                                 {" ", 0.65}}};

/// From 0 to 1: how much a field that has no quotes around it looks like one value.
double wholeness(std::string_view field, const Framing& framing) {
  const std::string_view text = trim(field);
  const auto holds = [&](std::string_view any) {
    return text.find_first_of(any) != std::string_view::npos;
  };
  if (text.empty()) return framing.separator == " " ? 0 : 0.9;
  if (holds("\t\x1F\x01") || text.starts_with('"') || text.ends_with('\\') ||
      (text.size() > 1 && text.starts_with('\'') && text.ends_with('\'')))
    return 0;
  if (holds(";|")) return 0.25;
  if (is_figure(text)) return holds(" ") && !holds(":()") ? 0.4 : 1;
  const auto is_bare_comma = [](char one, char next) { return one == ',' && next != ' '; };
  if (std::ranges::adjacent_find(text, is_bare_comma) != text.end()) return 0.4;
  if (holds("\"~^") || text.contains("  ")) return 0.7;
  return text.size() < field.size() ? 0.9 : 1;
}

struct Trial {
  Framing framing;
  double score = 0;
  double regularity = 0;
  std::size_t width = 1;
};

struct Shape {
  std::size_t width;
  std::string marker;
  bool is_damaged;
};

/// From 0 to 1. In a file of several tables, each marker has a width of its own.
double regularity_of(const std::vector<Shape>& shapes, std::size_t usual) {
  std::map<std::string, std::map<std::size_t, std::size_t>> widths_of;
  for (const Shape& shape : shapes) ++widths_of[shape.marker][shape.width];
  double sum = 0;
  for (const Shape& shape : shapes) {
    const auto& widths = widths_of[shape.marker];
    const bool has_own_width = !shape.marker.empty() && widths.size() == 1 &&
                               (widths.begin()->second > 1 || shape.marker.size() <= 3);
    const double otherwise = has_own_width ? 0.9 : 0.35;
    const double credit = shape.width == usual ? 1 : (shape.width > 1 ? otherwise : 0);
    sum += shape.is_damaged ? credit / 4 : credit;
  }
  return sum / static_cast<double>(shapes.size());
}

Trial try_dialect(std::string_view text, const Framing& framing, std::size_t most_rows) {
  std::vector<Shape> shapes;
  std::map<std::size_t, std::size_t> weights;  // by width; titles are many but short
  double whole = 0;
  double fields = 0;
  read::PlainRow row;
  for (; !text.empty() && shapes.size() < most_rows && read_plainly(text, true, framing, row);
       text.remove_prefix(row.extent)) {
    if (row.fields.empty() || is_empty(row, text)) continue;
    const std::string_view first = row.value(0);
    shapes.push_back({row.fields.size(), std::string(first.size() <= kLongestMarker ? first : ""),
                      row.damage != read::Damage::none});
    weights[row.fields.size()] += row.fields.size() > 1 ? 4 : 1;
    for (std::size_t i = 0; i < row.fields.size(); ++i, ++fields) {
      const auto [begin, end, value_end, continues] = row.fields[i];
      const std::string_view written = trim(text.substr(begin, end - begin));
      const bool is_quoted = !written.empty() && written[0] == framing.quote;
      whole += is_quoted ? 1 : wholeness(row.value(i), framing);
    }
  }
  if (shapes.empty()) return {framing};
  const std::size_t width =
      std::ranges::max_element(weights, {}, [](auto& each) { return each.second; })->first;
  const double regularity = regularity_of(shapes, width);
  const double breadth = width == 1 ? kOneColumn : 1 - 0.5 / static_cast<double>(width);
  return {framing, regularity * breadth * (0.1 + 0.9 * whole / fields), regularity, width};
}

/// The best quote, escape and trimming for a separator. The plainest wins a tie.
Trial try_separator(std::string_view text, Framing framing, std::size_t most_rows) {
  const auto holds = [&](const auto& part) { return text.find(part) != std::string_view::npos; };
  const bool may_trim = framing.separator != " " &&
                        (holds(framing.separator + " ") || holds(" " + framing.separator));
  Trial best{framing, -1};
  for (const std::optional<char> quote : std::array<std::optional<char>, 3>{'"', '\'', {}}) {
    if (quote != '"' && !holds(quote.value_or('"'))) continue;
    for (const int variant : {0, 1, 2, 3}) {
      framing.quote = quote;
      framing.trims = variant % 2 == 1;
      framing.escape = variant >= 2 ? std::optional('\\') : std::nullopt;
      if ((framing.trims && !may_trim) || (framing.escape && !holds('\\'))) continue;
      Trial trial = try_dialect(text, framing, most_rows);
      if (framing.trims) trial.score *= 0.985;
      if (trial.score > best.score) best = std::move(trial);
    }
  }
  return best;
}

/// From the best down.
std::vector<Trial> try_separators(std::string_view text, Framing framing) {
  std::vector<Trial> trials;
  for (const auto& [separator, likelihood] : kSeparators) {
    if (separator != "," && !text.contains(separator)) continue;
    framing.separator = separator;
    Trial trial = try_separator(text, framing, kRowsTried);
    trial.score *= likelihood;
    if (trial.width > 1 || separator == ",") trials.push_back(std::move(trial));
  }
  std::ranges::stable_sort(trials, std::greater(), &Trial::score);
  return trials;
}

/// The share of the rows that are as long as most that start as they do.
double evenness(const std::vector<Row>& rows) {
  std::map<char, std::vector<const Row*>> by_start;
  for (const Row& row : rows) by_start[row.units[0]].push_back(&row);
  const std::size_t usual = usual_width(pointers_to(rows));
  std::size_t even = 0;
  for (const auto& [start, alike] : by_start) {
    const bool has_own = alike.size() > 1 || alike[0] == rows.data() || alike[0] == &rows.back();
    const std::size_t width = has_own ? usual_width(alike) : usual;
    even += std::ranges::count(alike, width, &Row::width);
  }
  return static_cast<double>(even) / static_cast<double>(rows.size());
}

template <typename Test>
bool most_of(const std::vector<Row>& rows, Test test) {
  return static_cast<std::size_t>(std::ranges::count_if(rows, test)) * 2 > rows.size();
}

bool is_fixed_width(const std::vector<Row>& lines, const Trial& best) {
  const bool is_padded = most_of(lines, [](const Row& row) { return row.units.contains("  "); });
  const std::size_t width = usual_width(pointers_to(lines));
  // Short rows are one column of codes, unless a header and a trailer stand round them.
  const bool is_framed = lines.front().width() != width && lines.back().width() != width;
  const bool is_even = evenness(lines) >= 0.9 && width >= (is_framed ? 8 : 12);
  const std::string& separator = best.framing.separator;
  const bool is_weak = best.width == 1 || separator == " " || separator == ":" || separator == "*";
  if (is_weak) {
    const bool has_zeros = most_of(lines, [](const Row& row) { return row.units.contains("000"); });
    return is_padded || (is_even && (has_zeros || best.width == 1) && lines.size() > 1);
  }
  // The commas of names and of amounts.
  return is_padded && (best.regularity < 0.6 ||
                       (is_even && separator == "," && (best.regularity < 0.95 || best.width < 4)));
}

void find_units(const Names& windows, Draft& draft) {
  if (draft.framing.encoding != "utf-8" || std::ranges::all_of(windows, is_ascii)) return;
  Framing in_bytes = draft.framing;
  in_bytes.units = spec::Units::bytes;
  if (evenness(read_rows(windows, in_bytes)) > evenness(read_rows(windows, draft.framing)))
    draft.framing = in_bytes;
}

void note_comments(Draft& draft) {
  if (!draft.framing.comment.empty())
    draft.doubts.emplace_back("lines that start with # are taken for comments, and never checked");
}

}  // namespace

Framing as_fixed(Framing framing) {
  framing.format = spec::Format::fixed;
  framing.separator.clear();
  framing.quote.reset();
  return framing;
}

void find_dialect(const Names& windows, std::optional<spec::Format> format, Draft& draft) {
  Framing& framing = draft.framing;
  const Framing fixed = as_fixed(framing);
  std::string start = windows[0].substr(0, kBytesTried);
  if (const std::size_t end = start.find_last_of("\r\n");
      start.size() < windows[0].size() && end != std::string::npos)
    start.erase(end + 1);
  std::vector<Row> lines = read_rows({start}, fixed);
  if (lines.empty()) lines = read_rows(windows, fixed);
  if (lines.empty()) throw Error("the sample has no rows");
  framing.allows_ctrl_z = windows.back().contains('\x1A');

  // A header row can start with `#` too, as the mark of a number.
  const auto is_comment = [](const Row& row) { return row.units[0] == '#'; };
  if (!most_of(lines, is_comment) &&
      (std::any_of(lines.begin() + 1, lines.end(), is_comment) || lines[0].units.starts_with("# ")))
    framing.comment = "#";

  Framing by_lines = framing;
  by_lines.line_end = spec::LineEnd::usual;
  const std::vector<Trial> trials = try_separators(start, by_lines);
  if (format ? format == spec::Format::fixed
             : framing.line_end == spec::LineEnd::none || is_fixed_width(lines, trials[0])) {
    framing = as_fixed(framing);
    note_comments(draft);
    return find_units(windows, draft);
  }

  // The first escape or stray quote may come late.
  Trial best = try_dialect(windows[0], trials[0].framing, SIZE_MAX);
  if (best.regularity < 1) best = try_separator(windows[0], best.framing, SIZE_MAX);
  if (framing.line_end == spec::LineEnd::custom) best.framing.line_end = framing.line_end;
  framing = best.framing;
  // Such as a spreadsheet's `#N/A`.
  const auto is_data = [&](const Row& line) {
    return is_comment(line) && !line.units.starts_with("# ") && best.width > 1 &&
           std::cmp_equal(std::ranges::count(line.units, framing.separator[0]) + 1, best.width);
  };
  if (std::any_of(lines.begin() + 1, lines.end(), is_data)) framing.comment.clear();
  note_comments(draft);
  if (trials.size() > 1 && trials[1].width > 1 && trials[1].score > 0.85 * trials[0].score)
    draft.doubts.push_back(fmt::format("the separator {} fits nearly as well",
                                       toml_string(trials[1].framing.separator)));
  if (framing.quote == '"' && !windows[0].contains('"'))
    draft.doubts.emplace_back("nothing in the sample is quoted, so `quote` is only the usual one");
}

}  // namespace flatproof::infer
