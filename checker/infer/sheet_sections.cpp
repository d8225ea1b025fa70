#include <algorithm>
#include <array>
#include <charconv>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include "infer/names.hpp"
#include "infer/rows.hpp"
#include "infer/sheet.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

constexpr std::uint32_t kLastPosition = 1'000'000;
constexpr std::size_t kLongestTitle = 60;
constexpr std::string_view kTitleWords =
    "record records row header trailer footer detail details control";

enum class Role : std::uint8_t {
  none,
  places,
  required,
  optional,
  start,
  end,
  length,
  section,
  type,
  values,
  notes,
  position,
  description,
  name
};
using Roles = std::vector<Role>;

/// The first that has a word of a heading gives it its role.
constexpr std::array<std::pair<Role, std::string_view>, 13> kRoleWords{{
    {Role::places, "decimals decimal dec scale places"},
    {Role::required, "required req reqd mandatory mand inclusion usage"},
    {Role::optional, "optional"},
    {Role::start, "start starting starts from begin beginning beg first offset"},
    {Role::end, "end ending ends to thru through last stop finish"},
    {Role::length, "length len lgth size width bytes chars characters"},
    {Role::section, "record rec segment table section"},
    {Role::type, "type datatype format picture pic cobol mask attribute attributes"},
    {Role::values, "values codes allowed valid permitted"},
    {Role::notes, "value constant default contents content notes note comments comment remarks"},
    {Role::position, "position positions pos columns cols col location range"},
    {Role::description, "description desc definition meaning"},
    {Role::name, "name fieldname field column element item label data"},
}};

Role role_of(std::string_view heading) {
  if (heading.size() > 40 || is_figure(heading)) return Role::none;
  if (has_word(heading, "name") && has_word(heading, "field column col element")) return Role::name;
  // `M/O` and `A/N`.
  if (has_word(heading, "m r") && has_word(heading, "o")) return Role::required;
  if (has_word(heading, "a alpha") && has_word(heading, "n numeric")) return Role::type;
  for (const auto& [role, words] : kRoleWords) {
    if (!has_word(heading, words) ||
        (role == Role::section && has_word(heading, "position positions pos")))
      continue;
    const bool is_ordinal = has_word(heading, "no num number nr id seq") || heading.ends_with('#');
    return role == Role::name && is_ordinal ? Role::none : role;
  }
  return Role::none;
}

/// `12`, and `12.0` as a spreadsheet may write it.
std::optional<std::uint32_t> whole_number(std::string_view text) {
  text = trim(text);
  std::uint32_t number = 0;
  const auto [rest, error] = std::from_chars(text.begin(), text.end(), number);
  const std::string_view tail(rest, text.end());
  const bool is_whole = tail.empty() || tail == ".0" || tail == ".00";
  return error == std::errc() && is_whole && number <= kLastPosition ? std::optional(number)
                                                                     : std::nullopt;
}

/// `1-10`, `1 to 10` or `7`.
std::vector<std::uint32_t> range_in(std::string_view text) {
  const std::string dashed = absl::StrReplaceAll(to_lower(text), {{"–", "-"},
                                                                  {"—", "-"},
                                                                  {"..", "-"},
                                                                  {"through", "-"},
                                                                  {"thru", "-"},
                                                                  {"to", "-"},
                                                                  {":", "-"}});
  std::vector<std::uint32_t> ends;
  for (const std::string& part : Names(absl::StrSplit(dashed, '-'))) {
    const std::optional<std::uint32_t> number = whole_number(part);
    if (!number || ends.size() == 2) return {};
    ends.push_back(*number);
  }
  return ends;
}

/// Empty unless the row holds headings: one for a name, and one for something else.
Roles roles_in(const Row& row, std::span<const Row> below) {
  if (std::ranges::any_of(row.fields, is_figure)) return {};
  Roles roles;
  for (const std::string& field : row.fields) roles.push_back(role_of(trim(field)));
  for (std::uint32_t i = 0; i < roles.size(); ++i) {
    // `Field` and `Column` may head names, numbers or positions.
    const auto figures =
        std::ranges::count_if(below.first(std::min<std::size_t>(below.size(), 6)),
                              [&](const Row& each) { return !range_in(each.at({i, 1})).empty(); });
    const bool is_numbered = figures * 2 > std::min<std::ptrdiff_t>(std::ssize(below), 4);
    const auto is_letter = [&](const Row& each) { return trim(each.at({i, 1})) == "A"; };
    // A spreadsheet's letters only give the order.
    if (roles[i] == Role::position && !below.empty() && is_letter(below[0])) roles[i] = Role::none;
    if (roles[i] == Role::name && is_numbered)
      roles[i] = has_word(row.fields[i], "column") ? Role::position : Role::none;
  }
  if (!std::ranges::contains(roles, Role::name)) {
    const auto description = std::ranges::find(roles, Role::description);
    if (description == roles.end()) return {};
    *description = Role::name;
  }
  const auto says_more = [](Role role) {
    return role == Role::start || role == Role::end || role == Role::length || role == Role::type ||
           role == Role::position;
  };
  return std::ranges::any_of(roles, says_more) ? roles : Roles();
}

std::optional<std::uint32_t> figure_in(std::string_view cell, const Place& place,
                                       std::string_view what) {
  if (cell.empty() || cell == "-") return std::nullopt;
  // `9,2` and `9.2` are a length with its decimal places.
  if (const auto number = whole_number(cell.substr(0, cell.find_first_of(".,( ")))) return number;
  throw Error(
      fmt::format("{}:{}: `{}` is not a {}", place.file, place.line, cell, what),
      "if a spreadsheet has turned a range such as 1-10 into a date, save that column as text");
}

/// Of a length such as `9,2`.
std::optional<std::uint32_t> places_in(std::string_view length) {
  const std::size_t mark = length.find_first_of(".,");
  const bool has_places = mark != std::string_view::npos && length.size() - mark <= 3;
  return has_places ? whole_number(length.substr(mark + 1)) : std::nullopt;
}

Entry entry_in(const Row& row, const Roles& roles, const std::string& file, std::string& section) {
  Entry entry{{file, to_u32(row.line), 1}};
  if (std::ranges::contains(roles, Role::required)) entry.required = "no";
  std::vector<std::uint32_t> range;
  for (std::size_t i = 0; i < std::min(roles.size(), row.fields.size()); ++i) {
    const std::string cell(trim(row.fields[i]));
    if (cell.empty()) continue;
    switch (roles[i]) {
      case Role::name:
        if (entry.name.empty()) entry.name = cell;
        break;
      case Role::section:
        section = cell;
        break;
      case Role::start:
      case Role::position:
        if (range = range_in(cell); range.size() == 2) entry.end = range[1];
        if (roles[i] == Role::start || !entry.start || range.size() == 2)
          entry.start = range.empty() ? figure_in(cell, entry.place, "position") : range[0];
        break;
      case Role::end:
        entry.end = figure_in(cell, entry.place, "position");
        break;
      case Role::length:
        entry.length = figure_in(cell, entry.place, "length");
        if (!entry.places) entry.places = places_in(cell);
        break;
      case Role::places:
        entry.places = whole_number(cell);
        break;
      case Role::type:
        entry.types.push_back(cell);
        break;
      case Role::required:
        entry.required = cell;
        break;
      case Role::optional:
        entry.required =
            has_word(cell, "y yes true x") ? "no" : (has_word(cell, "n no false") ? "yes" : cell);
        break;
      case Role::values:
        entry.values = cell;
        [[fallthrough]];
      case Role::notes:
        entry.notes.insert(entry.notes.begin(), cell);
        break;
      case Role::description:
        entry.notes.push_back(cell);
        break;
      case Role::none:
        break;
    }
  }
  return entry;
}

std::vector<Row> rows_of(const Sample& file) {
  Draft draft;
  const Names windows = read_windows(file, draft);
  if (!draft.has_all_rows)
    throw Error(file.name + " is over 2 MiB, which is too large for a sheet of fields");
  // Its headings are the best sign of its separator.
  for (const char* separator : {"\t", ";", "|", ","}) {
    draft.framing.separator = separator;
    std::vector<Row> rows = read_rows(windows, draft.framing);
    if (std::ranges::any_of(rows, [&](const Row& row) {
          return !roles_in(row, {&row + 1, rows.data() + rows.size()}).empty();
        }))
      return rows;
  }
  throw Error(
      file.name + " has no row of headings that name the fields and their places or types",
      "it needs such headings as Field Name, Start, End, Length and Type, and to be saved as CSV");
}

std::optional<std::string> lone_text(const Row& row) {
  if (std::ranges::count_if(row.fields, is_blank) + 1 != std::ssize(row.fields))
    return std::nullopt;
  return std::string(trim(*std::ranges::find_if_not(row.fields, is_blank)));
}

bool is_sum_of_lengths(const Row& row) {
  const auto words = std::ranges::count_if(
      row.fields, [](auto& field) { return !is_blank(field) && !is_figure(field); });
  return words == 1 &&
         std::ranges::any_of(row.fields,
                             [](auto& field) { return snake_case(field) == "total"; }) &&
         std::ranges::any_of(row.fields, is_blank);
}

/// A record type starts under a new title, or where the positions start again.
void add(Entry entry, std::string& title, std::vector<Section>& sections) {
  const bool is_field = entry.start || entry.end || !entry.types.empty() ||
                        (!entry.name.empty() && !has_word(entry.name, "length"));
  if (!is_field) return;
  if (sections.empty() || snake_case(title) != snake_case(sections.back().title)) {
    sections.push_back({title});
  } else if (const auto& entries = sections.back().entries;
             entries.size() > 1 && entry.start && entry.start == entries[0].start) {
    sections.push_back({title = ""});
  }
  sections.back().entries.push_back(std::move(entry));
}

void note_headings(const Row& row, const Roles& roles, Contents& contents) {
  contents.headings = row.fields;
  for (std::size_t i = 1; i < roles.size(); ++i) {
    const std::string heading(trim(row.fields[i]));
    const bool says_nothing =
        heading.empty() || heading.ends_with('#') ||
        has_word(heading, "example examples sample no num number nr seq id col");
    if (roles[i] == Role::none && !says_nothing)
      contents.unused_headings.push_back("`" + heading + "`");
  }
}

}  // namespace

Contents read_contents(const Sample& file) {
  const std::vector<Row> rows = rows_of(file);
  Contents contents;
  Roles roles;
  std::string title;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    Roles found = roles_in(row, std::span(rows).subspan(i + 1));
    if (!found.empty() && (roles.empty() || found == roles)) {
      if (roles.empty()) note_headings(row, found, contents);
      roles = std::move(found);
    } else if (const std::optional<std::string> text = lone_text(row)) {
      contents.titles += *text + "\n";
      if (has_word(*text, kTitleWords) && text->size() <= kLongestTitle) title = *text;
    } else if (!roles.empty() && !is_sum_of_lengths(row)) {
      add(entry_in(row, roles, file.name, title), title, contents.sections);
    }
  }
  if (contents.sections.empty()) throw Error(file.name + " has headings, but no fields under them");
  return contents;
}

}  // namespace flatproof::infer
