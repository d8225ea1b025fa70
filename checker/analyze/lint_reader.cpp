#include <algorithm>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "analyze/lint.hpp"
#include "analyze/orchestrate_settings.hpp"
#include "checks/codes.hpp"
#include "checks/spec_codes.hpp"
#include "compose/document.hpp"
#include "orchestrate/misread.hpp"
#include "pattern/ranges.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using orchestrate::Step;
using spec::ColumnId;

bool gives_whole_file(const Step& step) {
  const bool keeps_it_whole = step.is_call("asTEXT") || step.is_call("asCSV") ||
                              step.is_call("removeEmptyLines") ||
                              step.is_call("dropFirstAndLastLines");
  return step.kind == Step::Kind::file || keeps_it_whole;
}

class ReaderLint {
 public:
  explicit ReaderLint(Linting& linting)
      : linting_(linting),
        spec_(linting.plan.spec),
        layout_(spec_.layouts[0]),
        reader_(*linting.plan.reader),
        examples_(linting.plan) {}

  void run() {
    if (reader_.reads_csv && layout_.framing.format == spec::Format::delimited) lint_format();
    lint_readings(linting_, examples_);
    for (const orchestrate::Doubt& doubt : reader_.doubts)
      add(codes::kUnverified, Severity::warning, doubt.place, doubt.message,
          orchestrate::kAdviceOnDoubts);
    if (reader_.filter) lint_filter(*reader_.filter);
    for (const Step& step : reader_.values) lint_step(step);
    for (const Step& step : reader_.continue_on) lint_step(step);
    for (const auto* step : {&reader_.rows, &reader_.filter}) {
      if (*step) lint_step(**step);
    }
    for (const auto& readings : reader_.readings) {
      for (const orchestrate::Reading& reading : readings) lint_step(reading.step);
    }
    lint_whole_file();
  }

 private:
  void add(const Code& code, Severity severity, const Place& place, const std::string& message,
           const std::string& help, const std::string& fix = {},
           const std::optional<std::string>& example = {}) {
    linting_.remarks.add({code, severity, place, message, help, {}, {}, "reader", fix, example});
  }

  void lint_format() {
    const orchestrate::CsvFormat& format = reader_.format;
    const std::string right = csv_format_setting(examples_);
    if (format.separator != layout_.framing.separator) {
      return add(codes::kWrongSeparator, Severity::error, format.place,
                 fmt::format("the CSV Format splits on {}, but the layout on {}",
                             toml_string(format.separator), toml_string(layout_.framing.separator)),
                 count_characters(layout_.framing.separator) > 1
                     ? "a CSV Format's separator is one character: ask the sender for another"
                     : "asCSV() with no argument takes the default format",
                 right);
    }
    if (format.separator == "\t") {
      add(codes::kUnverified, Severity::warning, format.place,
          "Workday does not document how a tab is entered as the separator",
          fmt::format("parse a short sample, and see that countColumns() gives {}; 1 means that "
                      "the tab was not taken",
                      spec_.table(layout_.data_table).columns.size()));
    }
    const auto differs = [&](std::optional<char> spec::Framing::* mark) {
      return reader_.framing.*mark != layout_.framing.*mark;
    };
    if (differs(&spec::Framing::escape) &&
        !lint_mark(reader_.framing.escape, "escape", true, right)) {
      lint_mark(layout_.framing.escape, "escape", false, right);
    }
    if (differs(&spec::Framing::quote) && !lint_mark(reader_.framing.quote, "quote", true, right)) {
      lint_mark(layout_.framing.quote, "quote", false, right);
    }
  }

  /// Looks for a row that has the mark, and that the format splits otherwise than the layout does.
  bool lint_mark(std::optional<char> mark, const std::string& role, bool is_theirs,
                 const std::string& right) {
    if (!mark) return false;
    const std::string quoted = pattern::quoted({&*mark, 1});
    const std::string separator = pattern::quoted(layout_.framing.separator);
    const Names looks = !is_theirs ? Names{R"(\w+)" + separator + R"(\w+)",
                                           "(?s).*" + separator + ".*", "(?s).*" + quoted + ".*"}
                        : role == "escape" ? Names{R"(C:\\dir)" + quoted, R"(\w+)" + quoted,
                                                   "(?s).*" + quoted, "(?s).*" + quoted + ".*"}
                                           : Names{quoted + R"(\w+)", "(?s)" + quoted + ".*",
                                                   "(?s).*" + quoted + ".*"};
    for (const std::string& look : looks) {
      for (spec::TableId table = 0; table < spec_.tables.size(); ++table) {
        if (!reader_.readings[table].empty() || table == layout_.data_table) {
          if (lint_look(table, look, *mark, role, is_theirs, right)) return true;
        }
      }
    }
    return false;
  }

  bool lint_look(spec::TableId id, const std::string& look, char mark, const std::string& role,
                 bool is_theirs, const std::string& right) {
    const spec::Table& table = spec_.table(id);
    for (ColumnId column = 0; column < table.columns.size(); ++column) {
      const auto row = examples_.row(id, examples_.meaning(id).matches(column, look));
      if (!row) continue;
      const std::string line = examples_.workshop.writers[0].line(*row);
      const orchestrate::World world{reader_.format, reader_.framing, reader_.format.columns, line};
      const read::PlainRow& read = world.csv_row();
      const bool differs =
          column >= read.fields.size() || read.value(column) != row->fields[column];
      const std::string& name = table.columns[column].name;
      const std::string shown = toml_string({&mark, 1});
      const std::string message =
          is_theirs
              ? fmt::format("the CSV Format's {} is {}, which `{}` may hold", role, shown, name)
              : fmt::format("the layout's {} is {}, but the CSV Format's is not", role, shown);
      const std::string outcome = differs && column < read.fields.size()
                                      ? fmt::format("in this row it reads `{}` for `{}`",
                                                    read.value(column), row->fields[column])
                                      : "Workday does not document what becomes of it in this row";
      // Another character was chosen on purpose, by someone who knows the data.
      const bool is_chosen = is_theirs && mark != '\\' && mark != '"';
      linting_.remarks.add(
          {codes::kEscapeMisread, is_chosen ? Severity::warning : Severity::error,
           reader_.format.place, message,
           outcome +
               (is_theirs
                    ? "; choose a character that the file cannot hold, or forbid this one by a rule"
                    : ""),
           table.name, name, "reader", right, line});
      return true;
    }
    return false;
  }

  void lint_step(const Step& step) {
    if (const Step* copy = find_step(step, [](const Step& each) {
          return each.is_call("toString") && gives_whole_file(each.operands[0]);
        })) {
      add(codes::kWholeFileString, Severity::warning, copy->place,
          "toString() copies the whole file into memory, of which there are 200 MB",
          "keep it as Text, and loop over lines()");
    }
  }

  /// A row of data may start as a header or a trailer does.
  void lint_filter(const Step& filter) {
    const spec::TableId id = layout_.data_table;
    const std::vector<ColumnId> order = spec_.table(id).in_order_of_position();
    std::string line;
    const auto drops_data = [&](const Step& step) {
      if (!step.is_call("startsWith") || step.operands.size() != 2 || order.empty()) return false;
      const auto row = examples_.row(
          id,
          examples_.meaning(id).matches(order[0], pattern::quoted(step.operands[1].name) + ".*"));
      if (!row) return false;
      line = examples_.workshop.writers[0].line(*row);
      const bool is_comment =
          !layout_.framing.comment.empty() && line.starts_with(layout_.framing.comment);
      return reader_.filters_out(line) && !is_comment;
    };
    if (find_step(filter, drops_data) == nullptr) return;
    add(codes::kReaderMismatch, Severity::error, filter.place,
        fmt::format("the filter would drop a {} row that starts like this", spec_.table(id).name),
        "drop headers and trailers by their place", whole_file_settings(spec_), line);
  }

  /// A count that is cut out of the last line, outside `[reader.columns]`.
  bool lint_trailer_slice(const Step& step, const std::string& example) {
    const Step* slice = find_step(step, [](const Step& each) {
      return each.is_call("substring") && find_call(each, "lastLine") != nullptr;
    });
    const orchestrate::Access access = slice != nullptr ? access_of(*slice) : orchestrate::Access();
    const spec::TableId id = layout_.structure.states.back().table;
    if (access.way != orchestrate::Access::Way::slice ||
        layout_.framing.format != spec::Format::fixed ||
        layout_.structure.states.back().role != spec::Structure::Role::control)
      return false;
    const auto& columns = spec_.table(id).columns;
    const auto distance = [&](const spec::Column& column) {
      return std::abs(static_cast<int>(column.span.offset - access.span.offset)) +
             std::abs(static_cast<int>(column.span.end() - access.span.end()));
    };
    const auto nearest = std::ranges::min_element(columns, {}, distance);
    if (nearest == columns.end() || distance(*nearest) == 0 ||
        access.span.end() <= spec_.table(id).starts_with.size())
      return false;
    add(codes::kTrailerMismatch, Severity::error, slice->place,
        fmt::format("substring({}, {}) takes positions {} to {} of the {}, but `{}` is at {} to {}",
                    access.span.offset, access.span.end(), access.span.offset + 1,
                    access.span.end(), spec_.table(id).name, nearest->name,
                    nearest->span.offset + 1, nearest->span.end()),
        "substring counts from 0 and leaves out its end",
        fmt::format(".substring({}, {})", nearest->span.offset, nearest->span.end()), example);
    return true;
  }

  void lint_whole_file() {
    const std::optional<std::string> plain =
        spec_.layouts.size() == 1 ? examples_.file() : std::nullopt;
    if (!plain) return;
    bool is_misplaced = false;
    for (const auto* steps : {&reader_.values, &reader_.continue_on}) {
      for (const Step& step : *steps) is_misplaced |= lint_trailer_slice(step, *plain);
    }
    // The layout passes over empty lines at the end, so sound files have them.
    compose::Judge judge(linting_.plan);
    std::set<std::pair<std::string_view, std::uint32_t>> said;
    for (const std::string& text : {*plain, *plain + examples_.workshop.writers[0].line_end()}) {
      for (const Finding& found : judge.findings_in(compose::encoded(linting_.plan, {text}))) {
        const bool is_of_whole_file =
            found.rule == "reader" && found.column.empty() && found.code != codes::kUnverified.name;
        if (!is_of_whole_file || (is_misplaced && found.code == codes::kTrailerMismatch.name) ||
            !said.emplace(found.code, found.spec.line).second)
          continue;
        Finding remark = found;
        remark.file = found.spec.file;
        remark.line = found.spec.line;
        remark.position = found.spec.column;
        remark.example = Datum(text + (text == *plain ? "" : "(the line above is empty)"), false);
        remark.fix = found.spec.line == reader_.format.place.line && reader_.reads_csv
                         ? csv_format_setting(examples_)
                         : whole_file_settings(spec_);
        linting_.remarks.add(std::move(remark));
      }
    }
    if (!is_misplaced && reader_.has_whole_file_steps() && trailer_count(spec_)) lint_count(*plain);
  }

  /// Runs the conditions on a file that has lost a row, and on one that has gained one.
  void lint_count(const std::string& sound) {
    const Names lines = absl::StrSplit(sound, '\n', absl::SkipEmpty());
    if (lines.size() < 2) return;
    for (const bool is_short : {true, false}) {
      Names changed = lines;
      const auto last_but_one = changed.end() - 2;
      is_short ? changed.erase(last_but_one)
               : changed.insert(last_but_one, std::string(*last_but_one));
      const std::string text = fmt::format("{}\n", fmt::join(changed, "\n"));
      // A reader that stops on the sound file too has been told so.
      if (!would_load(reader_, text).value_or(false) || !would_load(reader_, sound).value_or(false))
        continue;
      const bool has_none = reader_.continue_on.empty();
      return add(codes::kTrailerMismatch, Severity::warning,
                 has_none ? reader_.place : reader_.continue_on[0].place,
                 fmt::format("the reader would load a file with {} rows than its trailer counts",
                             is_short ? "fewer" : "more"),
                 "stop the run with Continue on Conditions unless the two are equal; a Validate "
                 "step only logs",
                 whole_file_settings(spec_), text);
    }
  }

  Linting& linting_;
  const spec::Spec& spec_;
  const spec::Layout& layout_;
  const orchestrate::Reader& reader_;
  Examples examples_;
};

}  // namespace

void lint_reader(Linting& linting) { ReaderLint(linting).run(); }

}  // namespace flatproof::analyze
