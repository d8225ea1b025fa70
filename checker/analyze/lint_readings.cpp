// Each finding is proved twice. The solver shows that the layout allows a row of some kind; the
// reader is then run on such a row, and what it gets goes into the message.
#include <algorithm>

#include <fmt/format.h>

#include "analyze/lint.hpp"
#include "analyze/orchestrate_settings.hpp"
#include "checks/codes.hpp"
#include "checks/spec_codes.hpp"
#include "logic/spellings.hpp"
#include "orchestrate/misread.hpp"
#include "pattern/ranges.hpp"
#include "read/batch.hpp"
#include "spec/value.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using logic::Claim;
using orchestrate::Access;
using orchestrate::Reading;
using orchestrate::Result;
using spec::ColumnId;
using Way = Access::Way;

class ReadingLint {
 public:
  ReadingLint(Linting& linting, Examples& examples, spec::TableId table, const Reading& reading)
      : linting_(linting),
        examples_(examples),
        spec_(linting.plan.spec),
        reader_(*linting.plan.reader),
        framing_(spec_.layouts[0].framing),
        id_(table),
        table_(spec_.table(table)),
        reading_(reading),
        access_(reading.access),
        column_(table_.columns[reading.column]),
        row_(examples.meaning(table)),
        claims_(row_.claims()) {
    names_ = reader_.format.columns;
    for (ColumnId id = 0; reader_.format.columns.empty() && reader_.format.header_row &&
                          framing_.header_row && id < table_.columns.size();
         ++id)
      names_.push_back(table_.columns[id].heading);
  }

  void run() {
    if (access_.item.empty() && !reading_.can_be_compared())
      return;  // It reads nothing that we know.
    if (reading_.step.is_call("leftPad") || reading_.step.is_call("rightPad") ||
        access_.way == Way::written) {
      if (lint_width() || access_.way == Way::written) return;
    }
    if (access_.way == Way::slice ? lint_slice()
                                  : (access_.way == Way::split ? lint_split() : lint_place()))
      return;
    if (lint_conversion() || !reading_.can_be_compared()) return;
    // Whatever else it does, it must give the field.
    for (const Claim goal : {all_full(), claims_.yes(), is_short(), claims_.length(text(), {0, 0}),
                             row_.matches(reading_.column, R"(0\d+)")}) {
      const auto trial = try_on(goal);
      if (!trial || !trial->misread || trial->misread->code == &codes::kEscapeMisread ||
          trial->misread->code == &codes::kWrongSeparator)
        continue;
      return add(*trial->misread->code, trial->misread->severity,
                 trial->wording.message.text(Reveal::values), "", trial);
    }
  }

 private:
  struct Trial {
    std::string line;
    std::string field;
    Result result;
    std::optional<orchestrate::Misread> misread{};
    Wording wording{};
  };

  [[nodiscard]] logic::Variable text() const { return row_.variable(reading_.column); }

  [[nodiscard]] Claim is_short() const {
    return column_.span.width < 2 ? claims_.yes()
                                  : claims_.length(text(), {1, column_.span.width - 1});
  }

  /// The column and its neighbours filled to their edges, as far as they can be, so that a slip
  /// shows.
  Claim all_full() {
    std::vector<Claim> parts;
    for (ColumnId id = 0; id < table_.columns.size(); ++id) {
      const spec::Span span = table_.columns[id].span;
      if (span.width == 0 || table_.columns[id].absent || span.end() < column_.span.offset ||
          span.offset > column_.span.end())
        continue;
      parts.push_back(claims_.length(row_.variable(id), {span.width}));
      if (!examples_.row(id_, claims_.all(parts))) parts.pop_back();
    }
    return claims_.all(parts);
  }

  std::optional<Trial> try_on(Claim goal, bool trims_line = false) {
    const auto row = examples_.row(id_, goal);
    if (!row) return std::nullopt;
    Trial trial{examples_.workshop.writers[0].line(*row), row->fields[reading_.column], {}};
    if (trims_line) trial.line.erase(trial.line.find_last_not_of(' ') + 1);
    const std::string& item = access_.way == Way::written ? trial.field : trial.line;
    const orchestrate::Sighting sighting{spec_,
                                         id_,
                                         {reader_.format, reader_.framing, names_, item},
                                         std::ranges::count(row->fields, "") > 0,
                                         true};
    trial.result = orchestrate::run(reading_.step, sighting.world);
    trial.misread = compare(reader_, reading_, sighting, {&column_, trial.field}, &trial.wording);
    return trial;
  }

  [[nodiscard]] std::string outcome(const std::optional<Trial>& trial) const {
    if (!trial || !trial->misread || trial->result.kind == Result::Kind::unverified) return "";
    if (!trial->result.has_value()) return "on this row " + trial->result.text;
    const bool is_text = trial->result.kind == Result::Kind::text;
    const spec::Value meant = value_of({&column_, trial->field}, spec::Type::number);
    return fmt::format("in this row it reads `{}` for `{}`",
                       is_text ? trial->result.text : to_string(trial->result.number),
                       is_text || !column_.is_number() || !meant.known()
                           ? trial->field
                           : to_string(meant.number()));
  }

  void add(const Code& code, Severity severity, const std::string& message,
           const std::string& advice, const std::optional<Trial>& trial, std::string right = {}) {
    if (right.empty()) right = corrected(spec_, reader_, id_, reading_);
    const bool says_outcome =
        message.starts_with("the reader would") || (trial && message == trial->result.text);
    Names help{says_outcome ? "" : outcome(trial), advice};
    std::erase(help, "");
    linting_.remarks.add({code, severity, reading_.step.place, message,
                          fmt::to_string(fmt::join(help, "; ")), table_.name, column_.name,
                          "reader",
                          right == reading_.step.source ? "" : setting(column_.name, right),
                          trial ? std::optional(trial->line) : std::nullopt});
  }

  bool lint_width() {
    const std::uint32_t width = column_.span.width;
    const orchestrate::Step* pad = find_step(reading_.step, [](auto& step) {
      return step.is_call("leftPad") || step.is_call("rightPad");
    });
    const bool adds_constant = pad != nullptr && pad->operands.size() > 1 &&
                               pad->operands[1].kind == orchestrate::Step::Kind::number;
    if (width == 0 && !adds_constant) return false;
    spec::Column wanted = column_;
    if (width == 0) {
      wanted.span.width = static_cast<std::uint32_t>(parse_number(pad->operands[1].name).units);
      wanted.padding = pad->name == "rightPad" ? spec::Padding::after : spec::Padding::before;
      if (pad->operands.size() > 2 && pad->operands[2].name == "0")
        wanted.padding = spec::Padding::none;
    }
    const std::string value = access_.way == Way::written ? access_.item : pad->operands[0].source;
    const auto say = [&](const std::string& given, const Result& result, Severity severity) {
      if (result.kind != Result::Kind::text || count_characters(result.text) == wanted.span.width)
        return false;
      const bool is_by_padding = adds_constant && count_characters(given) < wanted.span.width;
      add(codes::kPadWidth, severity,
          fmt::format("this writes `{}` as {}, not {}", given,
                      counted(count_characters(result.text), "character"), wanted.span.width),
          is_by_padding
              ? fmt::format("the argument of {} is how many to add, not the final width", pad->name)
              : "truncate, then pad by the difference",
          Trial{result.text, given, {}}, orchestrate::right_padding(wanted, value));
      return true;
    };
    for (const Claim goal : {is_short(), row_.filled(reading_.column)}) {
      if (const auto trial = try_on(goal);
          trial && say(trial->field, trial->result, Severity::error))
        return true;
    }
    if (width > 0 && access_.way == Way::written &&
        (lint_read_back(value, is_short()) ||
         lint_read_back(value, claims_.length(text(), {width}))))
      return true;
    const std::string too_long(wanted.span.width + 1, 'X');
    return access_.way == Way::written && column_.type == spec::ColumnType::text &&
           pad != nullptr &&
           say(too_long,
               orchestrate::run(reading_.step, {reader_.format, reader_.framing, names_, too_long}),
               Severity::warning);
  }

  /// Whether what is written at the right width is read back as another value.
  bool lint_read_back(const std::string& value, Claim goal) {
    const auto trial = try_on(column_.is_number() ? row_.filled(reading_.column) : goal);
    if (!trial) return false;
    std::string given = trial->field;
    if (column_.padding == spec::Padding::none) given = to_string(parse_number(given));
    const Result result =
        orchestrate::run(reading_.step, {reader_.format, reader_.framing, names_, given});
    const std::string_view back = read::unpadded(result.text, column_.padding);
    const bool is_same = back == given || (column_.is_number() && parse_number(back).exact() &&
                                           parse_number(back) == parse_number(given));
    if (result.kind != Result::Kind::text || is_same ||
        find_call(reading_.step, "upperCase") != nullptr)
      return false;
    add(codes::kPadWidth, Severity::error,
        fmt::format("this writes `{}` as `{}`, which is another value", given, result.text),
        "it cuts too much, or pads on the wrong side or with the wrong character",
        Trial{result.text, given, {}}, orchestrate::right_padding(column_, value));
    return true;
  }

  bool lint_slice() {
    const spec::Span span = access_.span;
    const std::string call = fmt::format("substring({}, {})", span.offset, span.end());
    if (framing_.format != spec::Format::fixed) {
      add(codes::kReaderMismatch, Severity::error,
          call + " goes by position, but the layout is delimited",
          "read the file through a CSV Format", try_on(claims_.yes()));
      return true;
    }
    if (span.offset != column_.span.offset || span.width != column_.span.width) {
      // Later steps may cut a wide slice down to the column.
      if (const auto trial = access_.does_more ? try_on(all_full()) : std::nullopt;
          trial && !trial->misread)
        return false;
      const bool is_total = std::ranges::any_of(
          linting_.tables[id_].by_column[reading_.column],
          [](auto* each) { return each->rule->code->name == codes::kTrailerMismatch.name; });
      add(is_total ? codes::kTrailerMismatch : codes::kOffByOne, Severity::error,
          fmt::format("{} takes positions {} to {}, but `{}` is at {} to {}", call, span.offset + 1,
                      span.end(), column_.name, column_.span.offset + 1, column_.span.end()),
          "substring counts from 0 and leaves out its end", try_on(all_full()));
      return true;
    }
    if (lint_short_row(call)) return true;
    std::vector<Claim> wide;
    for (ColumnId id = 0; id < table_.columns.size() && framing_.units == spec::Units::bytes &&
                          framing_.encoding == "utf-8";
         ++id) {
      if (!table_.columns[id].absent && table_.columns[id].span.offset < span.end())
        wide.push_back(row_.matches(id, R"(\w*é\w*|[\x{100}-\x{D7FF}]+)"));
    }
    const auto trial = wide.empty() ? std::nullopt : try_on(claims_.any(wide));
    if (!trial) return false;
    add(codes::kOffByOne, Severity::error,
        fmt::format("{} counts characters, but the layout counts bytes", call),
        "one accented letter moves every later column; limit the columns up to here to ASCII by a "
        "REGEX",
        trial);
    return true;
  }

  bool lint_short_row(const std::string& call) {
    std::uint32_t shortest = table_.row_length - (framing_.line_end_in_length ? 2 : 0);
    std::optional<Trial> trial;
    if (framing_.loose_padding) {
      // The row can stop short of the column's end if all from there on can be spaces.
      std::vector<Claim> parts;
      for (ColumnId id = 0; id < table_.columns.size(); ++id) {
        const spec::Column& other = table_.columns[id];
        const std::uint32_t reach =
            access_.span.end() - std::min(access_.span.end(), access_.padded_by + 1);
        if (other.absent || other.span.end() <= reach) continue;
        const bool can_stop_inside =
            other.padding == spec::Padding::after && other.span.offset < reach;
        parts.push_back(claims_.length(row_.variable(id),
                                       {0, can_stop_inside ? reach - other.span.offset : 0}));
      }
      trial =
          access_.padded_by < access_.span.end() ? try_on(claims_.all(parts), true) : std::nullopt;
      if (trial) shortest = to_u32(count_characters(trial->line));
    }
    if (shortest + access_.padded_by >= access_.span.end()) return false;
    add(codes::kOffByOne, Severity::error,
        fmt::format("{} ends past a row that may have only {}", call,
                    counted(shortest, "character")),
        "Workday does not say what substring then does, so pad the line first", trial);
    return true;
  }

  bool lint_split() {
    if (framing_.format != spec::Format::delimited || access_.text != framing_.separator) {
      add(codes::kWrongSeparator, Severity::error,
          fmt::format("this splits on {}, which is not the layout's separator",
                      toml_string(access_.text)),
          "", try_on(claims_.yes()));
      return true;
    }
    const std::string advice =
        "read the line through a CSV Format, which `flatproof show --orchestrate` prints";
    const ColumnId last =
        std::min(access_.index.value_or(reading_.column), to_u32(table_.columns.size() - 1));
    for (ColumnId id = 0; id <= last; ++id) {
      const auto trial = try_on(row_.blank(id));
      if (!trial) continue;
      add(codes::kCollapsedField, Severity::error,
          fmt::format("split() drops `{}` where it is empty{}", table_.columns[id].name,
                      id == reading_.column ? "" : ", and `" + column_.name + "` then moves left"),
          advice, trial);
      return true;
    }
    for (ColumnId id = 0; id <= last; ++id) {
      const auto trial =
          try_on(row_.matches(id, R"(\w+)" + pattern::quoted(framing_.separator) + R"(\w+)"));
      if (!trial) continue;
      add(codes::kEscapeMisread, Severity::error,
          fmt::format("split() knows no quotes or escapes, and `{}` may hold the separator",
                      table_.columns[id].name),
          advice, trial);
      return true;
    }
    return lint_place();
  }

  /// A column's index or name.
  bool lint_place() {
    if (!access_.goes_through_csv() && !access_.index) return false;
    if (framing_.format == spec::Format::fixed) {
      add(codes::kReaderMismatch, Severity::error,
          "this reads a CSV column, but the layout is fixed width",
          "loop over lines(), and cut by position", try_on(claims_.yes()));
      return true;
    }
    const std::size_t index =
        access_.index
            ? *access_.index
            : static_cast<std::size_t>(std::ranges::find(names_, access_.text) - names_.begin());
    if (!access_.index && index == names_.size()) {
      add(codes::kReaderThrows, Severity::error,
          fmt::format("the CSV has no column named {}", toml_string(access_.text)),
          names_.empty() ? "names come from the CSV Format's `columns`, or from a header row with "
                           "Header Row selected"
                         : suggestion(access_.text, names_),
          try_on(claims_.yes()));
      return true;
    }
    if (index == reading_.column || !table_.field_counts.empty()) return false;
    const std::string asked =
        access_.index ? fmt::format("index {}", index) : toml_string(access_.text);
    add(codes::kReaderMismatch, Severity::error,
        fmt::format("{} is {}, not `{}`", asked,
                    index < table_.columns.size() ? "`" + table_.columns[index].name + "`"
                                                  : "past the last column",
                    column_.name),
        access_.index ? "indexes count from 0" : "", try_on(claims_.yes()));
    return true;
  }

  bool lint_conversion() {
    if (!access_.gives_number && !access_.gives_truth) return false;
    const std::string as_text = orchestrate::right_expression(
        spec_, id_, reading_.column, access_.item, false, access_.way == Way::name);
    const std::string guard = access_.gives_number
                                  ? "test the text with isNumber() before converting it"
                                  : "compare the text instead";
    const auto throws = [&](Claim goal) {
      auto trial = try_on(goal);
      return trial && trial->result.kind == Result::Kind::thrown ? trial : std::nullopt;
    };
    if (const auto trial = throws(row_.blank(reading_.column))) {
      add(codes::kReaderThrows, Severity::error,
          fmt::format("`{}` may be blank, and {}", column_.name, trial->result.text),
          "make the column required, or " + guard, Trial{trial->line, {}, {}}, as_text);
      return true;
    }
    const Claim is_valid = row_.matches(
        reading_.column, access_.gives_number ? " *(?:" + logic::number_pattern({}) + ") *"
                                              : logic::kBooleanPattern);
    if (const auto trial =
            throws(claims_.all({row_.filled(reading_.column), claims_.negation(is_valid)}))) {
      const std::string advice =
          column_.type == spec::ColumnType::text
              ? "give the column a `type`, or " + guard
              : "Orchestrate cannot read the layout's sign or marks; " + guard;
      add(codes::kReaderThrows, Severity::error,
          fmt::format("`{}` may be `{}`, and {}{}", column_.name, trial->field, trial->result.text,
                      access_.has_default ? ": the default covers only a missing value" : ""),
          advice, Trial{trial->line, {}, {}}, as_text);
      return true;
    }
    if (!access_.gives_number || access_.does_more || column_.number.implied_places == 0)
      return false;
    add(codes::kReaderMismatch, Severity::error,
        fmt::format("`{}` has {}, which this does not put back", column_.name,
                    counted(column_.number.implied_places, "implied decimal place")),
        "", try_on(row_.matches(reading_.column, ".*[1-9].*")));
    return true;
  }

  Linting& linting_;
  Examples& examples_;
  const spec::Spec& spec_;
  const orchestrate::Reader& reader_;
  const spec::Framing& framing_;
  spec::TableId id_;
  const spec::Table& table_;
  const Reading& reading_;
  const Access& access_;
  const spec::Column& column_;
  logic::Meaning& row_;
  logic::Claims& claims_;
  Names names_;
};

}  // namespace

void lint_readings(Linting& linting, Examples& examples) {
  const auto& readings = linting.plan.reader->readings;
  for (spec::TableId table = 0; table < readings.size(); ++table) {
    for (const Reading& reading : readings[table]) {
      if (!reading.is_implied) ReadingLint(linting, examples, table, reading).run();
    }
  }
}

}  // namespace flatproof::analyze
