#include <algorithm>

#include "checks/codes.hpp"
#include "orchestrate/misread.hpp"

namespace flatproof::orchestrate {
namespace {

std::uint64_t count_of(const std::vector<Lines>& lines, Lines::Kind kind) {
  std::uint64_t count = 0;
  for (const Lines& each : lines) count += each.kind == kind ? each.count : 0;
  return count;
}

class WholeFile {
 public:
  WholeFile(const spec::Spec& spec, const Reader& reader, const Sketch& file)
      : spec_(spec),
        reader_(reader),
        all_(file.lines()),
        world_{reader.format, reader.framing, reader.format.columns, {}, &file} {}

  std::vector<FileMisread> run_all() {
    for (const Doubt& doubt : reader_.doubts)
      add(codes::kUnverified, Severity::warning, 0, doubt.place,
          {Message("{}", doubt.message), Message("{}", kAdviceOnDoubts)});
    if (reader_.rows) {
      if (const Result rows = run(*reader_.rows, world_); rows.kind == Result::Kind::lines)
        judge_loop(rows.lines, reader_.rows->place);
    } else if (reader_.reads_csv && !reader_.has_whole_file_steps() && !all_.empty()) {
      judge_format();
    }
    for (const Step& condition : reader_.continue_on) judge_condition(condition);
    return std::move(found_);
  }

 private:
  void add(const Code& code, Severity severity, std::uint64_t line, const Place& place,
           Wording wording) {
    found_.push_back({{&code, severity}, line, place, std::move(wording)});
  }

  /// With no Data Set to go by, only the format's Header Row can be wrong.
  void judge_format() {
    const bool has_header = spec_.layouts[0].framing.header_row;
    if (has_header && !reader_.format.header_row) {
      add(codes::kHeaderAsData, Severity::error, 1, reader_.format.place,
          {Message("the reader would take the header row for data"),
           Message("select Header Row in the CSV Format: header_row = true")});
    } else if (reader_.format.header_row && all_[0].kind == Lines::Kind::data) {
      add(codes::kReaderMismatch, Severity::error, 1, reader_.format.place,
          {Message("the reader would take the first row for a header, and never load it"),
           Message("clear Header Row in the CSV Format")});
    }
  }

  [[nodiscard]] bool passes_filter(const Lines& lines) const {
    if (!reader_.filter) return true;
    if (lines.kind == Lines::Kind::data) return !lines.is_filtered_out;
    return (!lines.text.empty() || lines.kind == Lines::Kind::empty) &&
           reader_.run_filter(lines.text).is_true();
  }

  /// A loop over several kinds of row must branch on them, and its branches are not pasted.
  [[nodiscard]] bool is_expected_in_loop(const Lines& control) const {
    const auto& states = spec_.layouts[0].structure.states;
    return std::ranges::any_of(reader_.readings[control.table], reads_item, &Reading::step) ||
           std::any_of(states.begin() + 1, states.end(), [&](auto& state) {
             return (state.repeats || state.groups.size() > 1) &&
                    state.table != spec_.layouts[0].data_table;
           });
  }

  void judge_loop(std::vector<Lines> seen, const Place& place) {
    std::erase_if(seen, [&](const Lines& each) { return !passes_filter(each); });
    const auto first = [&](auto wanted) {
      const auto found = std::ranges::find_if(seen, wanted);
      return found == seen.end() ? nullptr : &*found;
    };
    if (const Lines* stray = first([&](auto& each) {
          return each.kind == Lines::Kind::heading ||
                 (each.kind == Lines::Kind::control && !is_expected_in_loop(each));
        })) {
      const bool is_heading = stray->kind == Lines::Kind::heading;
      add(codes::kHeaderAsData, Severity::error, stray->first, place,
          {Message("the loop would take the {} for data",
                   is_heading ? "header row or title" : spec_.table(stray->table).name + " row"),
           is_heading ? Message("select Header Row in the CSV Format and pass it to asCSV, or "
                                "start at rows(1)")
                      : Message("use removeEmptyLines(), and then dropFirstAndLastLines()")});
    } else if (const Lines* empty =
                   first([](auto& each) { return each.kind == Lines::Kind::empty; })) {
      add(codes::kReaderMismatch, Severity::warning, empty->first, place,
          {Message("the loop would take an empty line for a row"),
           Message("start with removeEmptyLines()")});
    }
    if (const Lines* part = first([](auto& each) { return each.kind == Lines::Kind::continued; })) {
      add(codes::kEscapeMisread, Severity::error, part->first, place,
          {Message("a row goes on over a line end, and lines() would cut it in two"),
           Message("loop over rows() of a CSV Format")});
    }
    if (const std::uint64_t lost =
            count_of(all_, Lines::Kind::data) - count_of(seen, Lines::Kind::data);
        lost > 0) {
      const auto missed = std::ranges::find_if(all_, [&](const Lines& each) {
        return each.kind == Lines::Kind::data &&
               !std::ranges::contains(seen, each.first, &Lines::first);
      });
      add(codes::kReaderMismatch, Severity::error, missed->first, place,
          {Message("the loop would never see {} of data", counted(lost, "row")),
           Message("it drops more lines than the file has headers and trailers, or its filter is "
                   "too strict")});
    }
  }

  /// What the count in a condition takes in beside data.
  [[nodiscard]] Message surplus(const Step& condition) const {
    const Step* count = find_step(condition, [](const Step& each) {
      return each.is_call("lineCount") || each.is_call("countRows");
    });
    if (count == nullptr) return {};
    Step counted_lines = *count;
    counted_lines.name = count->name == "countRows" ? "rows" : "lines";
    const std::vector<Lines> lines = run(counted_lines, world_).lines;
    Names extras;
    for (const Lines& each : lines) {
      std::string name = each.kind == Lines::Kind::control ? "the " + spec_.table(each.table).name
                                                           : "the header row";
      if (each.kind == Lines::Kind::heading && !spec_.layouts[0].framing.header_row)
        name = "titles and comments";
      if (each.kind == Lines::Kind::empty || each.kind == Lines::Kind::continued)
        name = each.kind == Lines::Kind::empty ? "empty lines" : "line ends inside values";
      if (each.kind != Lines::Kind::data && !std::ranges::contains(extras, name))
        extras.push_back(name);
    }
    if (extras.empty()) return {};
    return Message("{}() counts {} too; count after removeEmptyLines() and dropFirstAndLastLines()",
                   count->name, listed(extras, "and"));
  }

  /// Whether all that a step takes from lines comes from rows with no sensitive column.
  [[nodiscard]] bool is_harmless(const Step& step) const {
    const auto takes_secret = [&](const Step& each) {
      if (!each.is_call("firstLine") && !each.is_call("lastLine")) return false;
      const auto line = std::ranges::find(all_, run(each, world_).text, &Lines::text);
      return line == all_.end() || line->kind != Lines::Kind::control ||
             std::ranges::any_of(spec_.table(line->table).columns, &spec::Column::sensitive);
    };
    return !spec_.layouts[0].has_sensitive || find_step(step, takes_secret) == nullptr;
  }

  [[nodiscard]] Message why_false(const Step& condition) const {
    const Names comparisons{"==", "!=", "<", "<=", ">", ">="};
    if (!std::ranges::contains(comparisons, condition.name) || condition.operands.size() != 2)
      return Message("this condition is false");
    const auto side = [&](std::size_t index) {
      const Result value = run(condition.operands[index], world_);
      return Datum(value.kind == Result::Kind::text ? value.text : to_string(value.number),
                   !is_harmless(condition.operands[index]));
    };
    return Message("this comes to `{} {} {}`", side(0), condition.name, side(1));
  }

  void judge_condition(const Step& condition) {
    const Result holds = run(condition, world_);
    const bool is_unverified = holds.kind == Result::Kind::unverified;
    if (holds.is_true() || (is_unverified && !holds.is_out_of_range)) return;
    const Message message = is_unverified ? Message("on a sound file, this rests on {}", holds.text)
                                          : Message("the reader would stop on a sound file: {}",
                                                    holds.has_value() ? why_false(condition)
                                                                      : Message("{}", holds.text));
    const bool is_of_trailer = find_call(condition, "lastLine") != nullptr;
    add(is_of_trailer ? codes::kTrailerMismatch : codes::kReaderMismatch, Severity::error,
        all_.empty() ? 1 : all_.back().first, condition.place, {message, surplus(condition)});
  }

  const spec::Spec& spec_;
  const Reader& reader_;
  std::vector<Lines> all_;
  World world_;
  std::vector<FileMisread> found_;
};

}  // namespace

std::vector<FileMisread> compare_whole(const spec::Spec& spec, const Reader& reader,
                                       const Sketch& file) {
  return WholeFile(spec, reader, file).run_all();
}

std::optional<bool> would_load(const Reader& reader, std::string_view text) {
  const Sketch file = Sketch::of(text, reader.framing);
  std::optional<bool> loads = true;
  for (const Step& condition : reader.continue_on) {
    const Result holds =
        run(condition, {reader.format, reader.framing, reader.format.columns, {}, &file});
    if (holds.kind == Result::Kind::unverified) loads.reset();
    if (holds.kind != Result::Kind::unverified && !holds.is_true()) return false;
  }
  return loads;
}

}  // namespace flatproof::orchestrate
