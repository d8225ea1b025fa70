#include "read/header.hpp"

#include <algorithm>
#include <map>

#include "checks/codes.hpp"
#include "read/frame.hpp"
#include "value/text.hpp"

namespace flatproof::read {
namespace {

constexpr std::size_t kRowsSearched = 25;
constexpr std::uint32_t kMissing = ~0U;

/// One of the first rows of a file.
struct FirstRow {
  Names fields;
  std::size_t end;  // the bytes and the lines up to its end
  std::uint64_t lines_before;
  std::uint64_t lines;
  bool after_empty_line;
};

std::vector<FirstRow> first_rows(Document& document, const spec::Framing& framing,
                                 std::size_t most) {
  std::vector<FirstRow> rows;
  PlainRow plain;
  std::size_t at = 0;
  std::uint64_t lines = 0;
  bool seen_empty = false;
  for (std::size_t size = 4096; rows.size() < most && size <= 2 * spec::kLongestRow;) {
    const std::string_view head = document.text().peek(size);
    const std::string_view rest = head.substr(at);
    if (rest.empty() && head.size() < size) break;
    if (rest.empty() || !read_plainly(rest, head.size() < size, framing, plain)) {
      size *= 4;
      continue;
    }
    at += plain.extent;
    lines += plain.lines;
    const bool is_comment = plain.fields.empty();
    seen_empty |= !is_comment && is_empty(plain, rest);
    if (is_comment || is_empty(plain, rest)) continue;
    FirstRow& row = rows.emplace_back(FirstRow{{}, at, lines - plain.lines, lines, seen_empty});
    for (std::size_t i = 0; i < plain.fields.size(); ++i)
      row.fields.emplace_back(trim(plain.value(i)));
  }
  return rows;
}

class Matcher {
 public:
  Matcher(Document& document, const ExpectedStart& expected)
      : document_(document), framing_(document.framing()), expected_(expected) {
    for (const std::string& heading : expected.headings) {
      index_.emplace(to_lower(heading), index_.size());
    }
  }

  Header run() {
    std::vector<FirstRow> rows = first_rows(document_, framing_, 2);
    if (rows.empty()) return {};
    // A header that has run into the row under it holds that row's values.
    hides_names_ = expected_.has_sensitive &&
                   (rows.size() < 2 || rows[1].fields.size() != rows[0].fields.size() ||
                    swallows_rows(rows[0]));
    if (framing_.header_row && names_all(rows[0])) {
      take(rows[0]);
    } else if (names_all(rows[0]) && rows[0].fields.size() == index_.size()) {
      report(Severity::warning, rows[0],
             {Message("the first row holds the column names, so it was not taken as data"),
              Message("set header_row = true, here and in the code that reads the file")});
      take(rows[0]);
    } else if (framing_.header_row || !fits(rows[0])) {
      look_further(first_rows(document_, framing_, kRowsSearched));
    }
    return std::move(header_);
  }

 private:
  [[nodiscard]] std::vector<std::uint32_t> fields_by_heading(const FirstRow& row) const {
    std::vector<std::uint32_t> field_of(index_.size(), kMissing);
    for (auto field = to_u32(row.fields.size()); field-- > 0;) {
      const auto entry = index_.find(to_lower(row.fields[field]));
      if (entry != index_.end()) field_of[entry->second] = field;
    }
    return field_of;
  }

  [[nodiscard]] std::size_t names_found(const FirstRow& row) const {
    return index_.size() - std::ranges::count(fields_by_heading(row), kMissing);
  }
  [[nodiscard]] bool names_all(const FirstRow& row) const {
    return names_found(row) == index_.size();
  }
  [[nodiscard]] bool fits(const FirstRow& row) const {
    return expected_.widths.empty() ? row.fields.size() > 1
                                    : std::ranges::contains(expected_.widths, row.fields.size());
  }

  /// Whether a quote in it has taken in the start of another row. A heading may be on two lines.
  [[nodiscard]] bool swallows_rows(const FirstRow& row) const {
    return std::ranges::any_of(row.fields, [&](const std::string& field) {
      return field.find(framing_.separator, field.find_first_of("\r\n")) != std::string::npos &&
             !index_.contains(to_lower(field));
    });
  }

  void report(Severity severity, const FirstRow& row, Wording wording,
              const Code& code = codes::kHeaderMismatch) {
    header_.problems.push_back(
        {&code, severity, document_.line() + row.lines_before, std::move(wording)});
  }

  void look_further(const std::vector<FirstRow>& rows) {
    const auto header = std::ranges::find_if(rows, [&](auto& row) { return names_all(row); });
    if (framing_.header_row && header != rows.end()) {
      const std::uint64_t line = document_.line() + header->lines_before;
      report(Severity::error, rows[0],
             {Message("the header row is on line {}, under a title", line),
              Message("set skip_lines = {}, or take the title out", line - 1)});
      FirstRow found = *header;
      found.after_empty_line = false;
      take(found);
    } else if (!report_other_separator(rows) && framing_.header_row) {
      take(rows[0]);
    }
  }

  bool report_other_separator(const std::vector<FirstRow>& rows) {
    const auto score = [&](const std::vector<FirstRow>& split) {
      std::size_t best = 0;
      for (const FirstRow& row : split) {
        const bool divides = row.fields.size() > 1;
        best = framing_.header_row ? std::max(best, divides ? names_found(row) : 0)
                                   : best + (divides && fits(row) ? 1 : 0);
      }
      return best;
    };
    const std::size_t needed = (framing_.header_row ? index_.size() : rows.size()) / 2 + 1;
    if (score(rows) >= needed) return false;
    for (const char* separator : {",", ";", "\t", "|", "~", "^", ":"}) {
      spec::Framing other = framing_;
      other.separator = separator;
      const std::vector<FirstRow> split = first_rows(document_, other, kRowsSearched);
      if (score(split) < needed) continue;
      const auto header = std::ranges::find_if(split, [&](auto& row) { return names_all(row); });
      const FirstRow& first = framing_.header_row && header != split.end() ? *header : split[0];
      const std::uint64_t titles =
          &first == split.data() ? 0 : document_.line() + first.lines_before - 1;
      report(Severity::error, rows[0],
             {Message("the file is separated by {}, but the spec says {}", toml_string(separator),
                      toml_string(framing_.separator)),
              Message("set separator = {}{}", toml_string(separator),
                      titles > 0
                          ? " and, for the title, skip_lines = " + std::to_string(titles)
                          : ", or have the file saved with " + toml_string(framing_.separator))},
             codes::kWrongSeparator);
      header_.usable = false;
      if (framing_.header_row) document_.skip(first.end, first.lines);
      return true;
    }
    return false;
  }

  void take(const FirstRow& row) {
    header_.present = true;
    header_.names = row.fields;
    header_.width = to_u32(row.fields.size());
    header_.field_of = fields_by_heading(row);
    if (row.after_empty_line && !framing_.expects_empty_rows) {
      header_.problems.push_back({&codes::kEmptyRow,
                                  Severity::warning,
                                  document_.line(),
                                  {Message("an empty line above the header row was skipped")}});
    }

    Names unknown;
    Names repeated;
    for (std::uint32_t field = 0; field < header_.width; ++field) {
      const auto entry = index_.find(to_lower(row.fields[field]));
      if (row.fields[field].empty()) {
        if (!framing_.allows_extra_columns) header_.unnamed.push_back(field);
      } else if (entry == index_.end()) {
        unknown.push_back(row.fields[field]);
      } else if (header_.field_of[entry->second] != field) {
        repeated.push_back(expected_.headings[entry->second]);
      }
    }
    header_.usable = names_all(row) && repeated.empty();
    if (swallows_rows(row)) {
      report(Severity::error, row,
             {Message("a quote in the header row is not closed until line {}",
                      document_.line() + row.lines - 1),
              Message("close it; or, if the heading does have several lines, add it to `columns`")},
             codes::kUnclosedQuote);
    } else if (!names_all(row)) {
      report(Severity::error, row, describe_missing(row, unknown));
    } else if (!repeated.empty()) {
      report(Severity::error, row,
             {Message("the header row has {} more than once", listed(repeated, "and"))});
    } else if (!unknown.empty() && !framing_.allows_extra_columns) {
      report(Severity::error, row,
             {Message("the header row has `{}`, which the layout does not",
                      Datum(listed(unknown, "and"), hides_names_)),
              Message("add it to `columns`, or set extra_columns = true to leave it unread")});
    } else if (!std::ranges::is_sorted(header_.field_of)) {
      report(Severity::warning, row,
             {Message("the columns are in another order than the layout's"),
              Message(
                  "they were matched by name, but code that reads by position would mix them up")});
    }
    // A row with none of the names is data, and must be counted as such.
    if (names_found(row) > 0) document_.skip(row.end, row.lines);
  }

  [[nodiscard]] Wording describe_missing(const FirstRow& row, const Names& unknown) const {
    if (names_found(row) == 0 && !expected_.is_extract &&
        nearest(expected_.headings[0], unknown).empty()) {
      return {Message("the first row does not name the columns; expected {}",
                      listed(expected_.headings, "and")),
              Message("if the file has no header row, set header_row = false")};
    }
    Names missing;
    for (std::size_t i = 0; i < index_.size(); ++i) {
      if (header_.field_of[i] == kMissing) missing.push_back(expected_.headings[i]);
    }
    const Message message("the header row lacks {}", listed(missing, "and"));
    // With few names right, the row may be data that happens to hold one.
    const bool sensitive =
        hides_names_ || (expected_.has_sensitive && names_found(row) * 2 < index_.size());
    // What is nearly a column's name is no secret.
    const std::string near = nearest(missing[0], unknown);
    const bool lone = missing.size() == 1 && unknown.size() == 1;
    if (!expected_.is_extract && (lone || !near.empty())) {
      const Datum renamed = near.empty() ? Datum(unknown[0], sensitive) : Datum(near, false);
      return {message,
              Message("if `{0}` is {1}, give that column heading = \"{0}\"", renamed, missing[0])};
    }
    return {message, unknown.empty()
                         ? Message()
                         : Message("it has {} instead", Datum(listed(unknown, "and"), sensitive))};
  }

  Document& document_;
  const spec::Framing& framing_;
  const ExpectedStart& expected_;
  std::map<std::string, std::size_t> index_;  // of each heading, in lower case
  Header header_;
  bool hides_names_ = false;
};

}  // namespace

Header read_header(Document& document, const ExpectedStart& expected) {
  return Matcher(document, expected).run();
}

}  // namespace flatproof::read
