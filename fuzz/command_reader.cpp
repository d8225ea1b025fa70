#include "fuzz/command_reader.hpp"

#include <algorithm>

#include <absl/strings/str_split.h>
#include <nlohmann/json.hpp>

#include "checks/codes.hpp"
#include "value/text.hpp"

namespace flatproof::fuzz {
namespace {

using spec::ColumnId;
using write::Row;

struct Unreadable {
  std::size_t line;
  std::string why;
};

/// Stands for a column that the program left out. No field equals it.
constexpr std::string_view kMissing = "\xFF";

Row parse_row(const spec::Spec& spec, std::string_view line, std::size_t number) {
  constexpr int kDeepest = 8;
  const auto is_shallow = [](int depth, auto /*event*/, auto& /*parsed*/) {
    return depth < kDeepest;
  };
  const auto json = nlohmann::json::parse(line, is_shallow, /*allow_exceptions=*/false);
  if (!json.is_object() || !json.contains("table") || !json["table"].is_string() ||
      !json.contains("values") || !json["values"].is_object())
    throw Unreadable{number, R"(is not JSON like {"table": ..., "values": {...}})"};
  const auto table = spec.find_table(json["table"].get<std::string>());
  if (!table) throw Unreadable{number, "names no table of the layout"};
  Row row{.table = *table,
          .fields = Names(spec.table(*table).columns.size(), std::string(kMissing))};
  for (const auto& entry : json["values"].items()) {
    const auto column = spec.table(*table).find_column(entry.key());
    if (!column || spec::is_derived(*column) || entry.value().is_structured()) continue;
    row.fields[*column] = entry.value().is_string()
                              ? entry.value().get<std::string>()
                              : (entry.value().is_null() ? "" : entry.value().dump());
  }
  return row;
}

Failure failure_of(const Code& code, std::string kind, Message message, const Message& help = {}) {
  Failure failure{{}, std::string(code.name) + " " + std::move(kind)};
  failure.finding.code = code.name;
  failure.finding.wording = {std::move(message), help};
  return failure;
}

/// Whether the fields from an empty one on are what is left when all that are empty are dropped.
bool is_collapsed(const Row& meant, const Row& got, ColumnId first) {
  const auto filled_in = [&](const Row& row) {
    Names fields(row.fields.begin() + first, row.fields.end());
    std::erase_if(fields, [](auto& field) { return field.empty() || field == kMissing; });
    return fields;
  };
  const Names filled = filled_in(meant);
  return meant.fields[first].empty() && filled == filled_in(got) &&
         std::equal(filled.begin(), filled.end(), got.fields.begin() + first);
}

class Comparison {
 public:
  Comparison(const plan::Plan& plan, const Loaded& sound)
      : spec_(plan.spec), framing_(spec_.layouts[0].framing), writer_(spec_, 0), sound_(sound) {}

  std::optional<Failure> run(const std::vector<Row>& got) {
    // A program may leave out headers, trailers and inner rows altogether.
    const auto is_printed = [&](const Row& row) {
      return std::ranges::contains(got, row.table, &Row::table);
    };
    std::vector<std::pair<const Row*, std::size_t>> expected;
    for (std::size_t i = 0; i < sound_.rows[0].size(); ++i) {
      const Row& row = sound_.rows[0][i];
      if (sound_.records[0][i] || is_printed(row)) expected.emplace_back(&row, i);
      for (const Row& inner : row.inner) {
        if (is_printed(inner)) expected.emplace_back(&inner, i);
      }
    }
    for (std::size_t i = 0;
         i < std::min(got.size(), expected.size()) && got[i].table == expected[i].first->table;
         ++i) {
      const auto column = first_difference(*expected[i].first, got[i]);
      if (column && (got.size() == expected.size() || has_marks(*expected[i].first, *column)))
        return misread(*expected[i].first, got[i], *column, expected[i].second);
    }
    const auto table_of = [](auto& each) { return each.first->table; };
    if (std::ranges::equal(got, expected, {}, &Row::table, table_of)) return std::nullopt;
    const bool is_by_marks = std::ranges::any_of(
        sound_.rows[0], [&](const Row& row) { return has_marks(row, to_u32(row.fields.size())); });
    const Message message = got.size() == expected.size()
                                ? Message("the reader takes a row for one of another table")
                                : Message("the reader finds {}, but the file has {}",
                                          counted(got.size(), "row"), expected.size());
    return is_by_marks ? failure_of(codes::kEscapeMisread, "", message, escape_help())
                       : failure_of(codes::kReaderMismatch, "rows", message);
  }

 private:
  [[nodiscard]] bool is_fixed() const { return framing_.format == spec::Format::fixed; }

  [[nodiscard]] std::optional<ColumnId> first_difference(const Row& meant, const Row& got) const {
    for (const ColumnId id : spec_.table(meant.table).in_order_of_position()) {
      // Readers of fixed-width files trim both ends, as Orchestrate's trim() does.
      if (got.fields[id] != meant.fields[id] &&
          (!is_fixed() || got.fields[id] != trim(meant.fields[id])))
        return id;
    }
    return std::nullopt;
  }

  /// Whether a field up to `last` has something that readers take for a quote, an escape or an end.
  [[nodiscard]] bool has_marks(const Row& row, ColumnId last) const {
    const std::string marks{
        '"', '\\', '\n', '\r', framing_.quote.value_or('"'), framing_.escape.value_or('"')};
    return !is_fixed() &&
           std::ranges::any_of(
               std::span(row.fields).first(std::min<std::size_t>(last + 1, row.fields.size())),
               [&](const std::string& field) {
                 return field.find_first_of(marks) != std::string::npos ||
                        field.contains(framing_.separator);
               });
  }

  [[nodiscard]] Message escape_help() const {
    return Message(
        "the layout has {}, and {}",
        framing_.quote ? "the quote " + toml_string({&*framing_.quote, 1}) : "no quote",
        framing_.escape ? "the escape " + toml_string({&*framing_.escape, 1}) : "no escape");
  }

  /// How far the reader's start and end are from the column's, if that explains what it got.
  [[nodiscard]] std::optional<std::pair<int, int>> find_shift(const Row& meant, ColumnId id,
                                                              const std::string& got) const {
    const std::string line = writer_.line(meant);
    const spec::Span span = spec_.table(meant.table).columns[id].span;
    for (const auto& [start, end] :
         {std::pair(1, 1), {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}, {2, 2}, {-2, -2}}) {
      const std::string_view upto = first_characters(line, span.end() + end);
      const std::size_t before =
          first_characters(upto, std::max(static_cast<int>(span.offset) + start, 0)).size();
      if (trim(upto.substr(before)) == trim(got)) return std::pair(start, end);
    }
    return std::nullopt;
  }

  [[nodiscard]] Failure explain(const Row& meant, const Row& got, ColumnId id,
                                const Message& message) const {
    const spec::Table& table = spec_.table(meant.table);
    const spec::Column& column = table.columns[id];
    const std::string where = table.name + "." + column.name;
    if (trim(got.fields[id]) == trim(meant.fields[id])) {
      return failure_of(codes::kReaderMismatch, "spaces", message,
                        is_fixed() ? Message("the spaces that pad a field are not data")
                                   : Message("spaces around a value are data in this layout"));
    }
    const std::string& field = meant.fields[id];
    if (field.starts_with("00") &&
        got.fields[id] == field.substr(std::min(field.find_first_not_of('0'), field.size() - 1)))
      return failure_of(codes::kReaderMismatch, where, message, Message("it drops leading zeros"));
    if (!is_fixed() && is_collapsed(meant, got, id))
      return failure_of(codes::kCollapsedField, "", message,
                        Message("it drops empty fields, and the later ones move left"));
    if (has_marks(meant, id)) return failure_of(codes::kEscapeMisread, "", message, escape_help());
    if (is_fixed() && !is_ascii(first_characters(writer_.line(meant), column.span.end()))) {
      const bool by_bytes = framing_.units == spec::Units::bytes;
      return failure_of(
          codes::kOffByOne, "units", message,
          Message("it may count {}, where the layout counts {}", by_bytes ? "characters" : "bytes",
                  by_bytes ? "bytes" : "characters"));
    }
    if (const auto shift = is_fixed() && table.origin == spec::Origin::file
                               ? find_shift(meant, id, got.fields[id])
                               : std::nullopt) {
      return failure_of(
          codes::kOffByOne, where, message,
          Message("that is positions {} to {}; the layout has {} to {}",
                  column.span.offset + shift->first + 1, column.span.end() + shift->second,
                  column.span.offset + 1, column.span.end()));
    }
    return failure_of(codes::kReaderMismatch, where, message);
  }

  [[nodiscard]] Failure misread(const Row& meant, const Row& got, ColumnId id,
                                std::size_t index) const {
    const spec::Table& table = spec_.table(meant.table);
    const std::string& name = table.columns[id].name;
    const Datum right(meant.fields[id], false);
    Failure failure = explain(meant, got, id,
                              got.fields[id] == kMissing
                                  ? Message("the reader gives no {}, which is `{}`", name, right)
                                  : Message("the reader reads {} as `{}`, not `{}`", name,
                                            Datum(got.fields[id], false), right));
    failure.finding.table = table.name;
    failure.finding.column = name;
    failure.finding.line = sound_.lines[0][index];
    failure.finding.spec = table.columns[id].place;
    return failure;
  }

  const spec::Spec& spec_;
  const spec::Framing& framing_;
  write::Writer writer_;
  const Loaded& sound_;
};

}  // namespace

std::optional<Failure> judge_answer(const plan::Plan& plan, const Loaded& sound,
                                    const Answer& answer) {
  if (answer.ending != Answer::Ending::accepted) {
    Failure failure =
        failure_of(codes::kReaderThrows, std::to_string(static_cast<int>(answer.ending)),
                   Message("on a sound file, the reader {}", answer.how));
    failure.ends_search = answer.ending == Answer::Ending::hung;
    return failure;
  }
  std::vector<Row> got;
  try {
    std::size_t number = 0;
    for (const auto line : absl::StrSplit(answer.output, '\n')) {
      ++number;
      if (!is_blank({line.data(), line.size()}))
        got.push_back(parse_row(plan.spec, {line.data(), line.size()}, number));
    }
  } catch (const Unreadable& unreadable) {
    return failure_of(
        codes::kReaderThrows, "output",
        Message("line {} of the reader's output {}", unreadable.line, unreadable.why),
        Message("it must print what `flatproof convert --to jsonl` does; `line` may be left out"));
  }
  return Comparison(plan, sound).run(got);
}

}  // namespace flatproof::fuzz
