#include <algorithm>

#include <fmt/format.h>

#include "analyze/lint.hpp"
#include "checks/spec_codes.hpp"
#include "generate/amounts.hpp"
#include "logic/spellings.hpp"
#include "read/encoding.hpp"
#include "spec/functions.hpp"
#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using spec::ColumnId;
using spec::Structure;
using spec::TableId;

std::string positions(std::uint32_t offset, std::uint32_t end) {
  return end - offset == 1 ? fmt::format("position {}", end)
                           : fmt::format("positions {} to {}", offset + 1, end);
}

std::string at_of(std::uint32_t offset, std::uint32_t end) {
  return fmt::format("at = \"{}-{}\"", offset + 1, end);
}

/// A column, or all of a table's segments.
struct Stretch {
  std::string name;
  spec::Span span;
  Place place;
  bool is_overridden = false;  // by a file that extends its own, and `place` is there
};

/// Of two neighbours, the later; unless only the earlier has been changed.
const Place& blamed(const Stretch* earlier, const Stretch& later) {
  return earlier != nullptr && earlier->is_overridden && !later.is_overridden ? earlier->place
                                                                              : later.place;
}

std::vector<Stretch> stretches_of(const spec::Spec& spec, const spec::Table& table) {
  std::vector<Stretch> stretches;
  for (const spec::Column& column : table.columns) {
    const Place& at = column.keys.of("at", column.keys.of("width", column.place));
    const bool is_overridden = at.file != column.place.file;
    if (!column.absent)
      stretches.push_back(
          {column.name, column.span, is_overridden ? at : column.place, is_overridden});
  }
  for (const spec::Table& inner : spec.tables) {
    if (inner.origin == spec::Origin::segment && inner.host == table.base)
      stretches.push_back({inner.name, inner.segments, inner.place});
  }
  std::ranges::stable_sort(stretches, {}, [](const Stretch& each) { return each.span.offset; });
  return stretches;
}

/// A length that all tables share is that of the longest, and the others are just padded to it.
bool is_padded_to_another(const spec::Spec& spec, const spec::Table& table) {
  return std::ranges::any_of(spec.tables, [&](const spec::Table& other) {
    return &other != &table && other.origin == spec::Origin::file &&
           other.row_length_place == table.row_length_place &&
           std::ranges::any_of(stretches_of(spec, other),
                               [&](auto& each) { return each.span.end() == table.row_length; });
  });
}

void lint_positions(const spec::Spec& spec, const spec::Table& table, Remarks& remarks) {
  const std::vector<Stretch> stretches = stretches_of(spec, table);
  const Stretch* furthest = nullptr;
  std::uint32_t covered = to_u32(count_characters(table.starts_with));
  for (const Stretch& next : stretches) {
    const auto [offset, width] = next.span;
    if (furthest != nullptr && offset < furthest->span.end()) {
      const std::uint32_t end = furthest->span.end();
      const std::string shorter = furthest->span.offset < offset
                                      ? fmt::format("end `{}` at {}", furthest->name, offset)
                                      : "";
      remarks.add({codes::kOverlap,
                   Severity::error,
                   blamed(furthest, next),
                   fmt::format("`{}` and `{}` share {}", furthest->name, next.name,
                               positions(offset, std::min(end, next.span.end()))),
                   fmt::format("start `{}` at {}{}{}", next.name, end + 1,
                               shorter.empty() ? "" : ", or ", shorter),
                   table.name,
                   next.name,
                   {},
                   &blamed(furthest, next) != &next.place
                       ? at_of(furthest->span.offset, offset)
                       : at_of(end, end < next.span.end() ? next.span.end() : end + width)});
    } else if (offset > covered) {
      remarks.add(
          {codes::kGap,
           Severity::warning,
           blamed(furthest, next),
           fmt::format("no column covers {}, before `{}`", positions(covered, offset), next.name),
           fmt::format("start `{}` at {}, or name the filler", next.name, covered + 1),
           table.name,
           next.name,
           {},
           fmt::format("{{ name = \"filler\", {} }}", at_of(covered, offset))});
    }
    if (furthest == nullptr || next.span.end() > furthest->span.end()) furthest = &next;
    covered = std::max(covered, next.span.end());
  }
  if (furthest == nullptr || covered >= table.row_length || is_padded_to_another(spec, table))
    return;
  remarks.add({codes::kGap,
               Severity::warning,
               furthest->place,
               fmt::format("no column covers {}, after `{}`", positions(covered, table.row_length),
                           furthest->name),
               fmt::format("set row_length = {}, or name the filler", covered),
               table.name,
               furthest->name,
               {},
               fmt::format("{{ name = \"filler\", {} }}", at_of(covered, table.row_length))});
}

void lint_spelling(const spec::Framing& framing, const spec::Table& table,
                   const spec::Column& column, Remarks& remarks) {
  std::uint32_t longest = 0;
  for (const DateFormat::Part& part :
       column.date ? column.date->parts() : std::vector<DateFormat::Part>())
    longest += part.most;
  if (column.span.width > 0 && longest > column.span.width) {
    remarks.add({codes::kCannotFit,
                 Severity::error,
                 column.place,
                 fmt::format("{} takes {} positions, but `{}` has {}", column.date->pattern(),
                             longest, column.name, column.span.width),
                 "give the column the `format` that the file uses, or widen it",
                 table.name,
                 column.name,
                 {},
                 at_of(column.span.offset, column.span.offset + longest)});
  }
  const bool cannot_protect =
      !framing.quote && !framing.escape && table.origin != spec::Origin::json;
  if (cannot_protect && column.is_number() && !column.number.whole &&
      framing.separator == std::string(1, column.number.decimal_mark)) {
    remarks.add({codes::kDialectClash, Severity::error, column.place,
                 fmt::format("the decimal mark of `{}` is the separator, and nothing can quote it",
                             column.name),
                 "give the layout a `quote` or another `separator`", table.name, column.name});
  }
}

/// Whether rows of records come before it in its own group.
bool is_trailer(const Structure& structure, std::size_t id) {
  const Structure::State& state = structure.states[id];
  return std::any_of(&structure.states[1], &state, [&](const Structure::State& earlier) {
    return earlier.role != Structure::Role::control &&
           std::ranges::contains(earlier.groups, state.groups.back());
  });
}

bool is_checked(const Linting& linting, TableId table, ColumnId column) {
  const spec::Spec& spec = linting.plan.spec;
  const auto has_equals = [&](const spec::Rule& rule) {
    return rule.expected && rule.table == table &&
           spec.table(table).find_column(rule.columns[0].scalar) == column;
  };
  return std::ranges::any_of(spec.rules, has_equals) ||
         std::ranges::any_of(linting.tables[table].by_column[column],
                             [](auto* demand) { return demand->reads_other_rows; });
}

/// The amount that a total is named after, or else the first.
auto likely_addend(const spec::Table& data, const spec::Column& total) {
  const auto named = std::ranges::find_if(data.columns, [&](const spec::Column& column) {
    return column.type == spec::ColumnType::decimal && total.name.contains(column.name);
  });
  return named != data.columns.end()
             ? named
             : std::ranges::find(data.columns, spec::ColumnType::decimal, &spec::Column::type);
}

void lint_figures(Linting& linting, const spec::Layout& layout, std::size_t state) {
  const spec::Spec& spec = linting.plan.spec;
  // Inside a group, only its name tells a trailer from a last part of the data.
  const bool is_last = is_trailer(layout.structure, state) &&
                       (layout.structure.states[state].groups.size() == 1 ||
                        has_word(spec.table(layout.structure.states[state].table).name,
                                 "trailer control footer foot tail total totals summary end"));
  for (const TableId id : linting.plan.tables[layout.structure.states[state].table].family) {
    const spec::Table& table = spec.table(id);
    for (ColumnId column = 0; column < table.columns.size(); ++column) {
      const spec::Column& figure = table.column(column);
      const bool counts = has_word(figure.name, "count records rows lines");
      const bool is_figure = counts || has_word(figure.name, "total totals sum hash") ||
                             (is_last && figure.is_number());
      if (figure.absent || !is_figure || figure.date || is_checked(linting, id, column)) continue;
      const spec::Table& data = spec.table(layout.data_table);
      const auto amount = likely_addend(data, figure);
      const bool sums =
          !counts && figure.type != spec::ColumnType::integer && amount != data.columns.end();
      linting.remarks.add({codes::kUncheckedTotal,
                           Severity::warning,
                           figure.place,
                           fmt::format("nothing checks `{}` against the rows", figure.name),
                           figure.is_number()
                               ? "say what it must equal"
                               : "give it a number's `type`, and say what it must equal",
                           table.name,
                           figure.name,
                           {},
                           sums ? fmt::format("equals = \"sum({}.{})\"", data.name, amount->name)
                                : fmt::format("equals = \"count({})\"", data.name)});
    }
  }
}

void lint_total(Linting& linting, const plan::Rule& rule, const spec::Expression& total) {
  if (total.function != nullptr && total.function->name != "+" && total.function->name != "-" &&
      total.function->name != "abs")
    return;
  for (const spec::Expression& operand : total.operands) lint_total(linting, rule, operand);
  const spec::ColumnRef* summed = generate::summed_column(total);
  const spec::Table& table = linting.plan.spec.table(rule.table);
  const spec::Column& column = table.column(rule.columns[0]);
  if (summed == nullptr || column.span.width == 0 || column.span.width > Decimal::kMaxScale) return;

  plan::TableLogic& rows = linting.tables[summed->table];
  const spec::Column& amount = rows.table().column(summed->column);
  const auto add = [&](const std::string& message, const std::string& help) {
    linting.remarks.add({codes::kNarrowTotal, Severity::warning, column.place, message, help,
                         table.name, column.name, rule.source->id});
  };
  if (column.number.whole && amount.number.whole &&
      amount.number.implied_places > column.number.implied_places) {
    return add(
        fmt::format("`{}` has fewer decimal places than `{}`, which it adds up", column.name,
                    amount.name),
        fmt::format("give it type = \"decimal\" and scale = {}", amount.number.implied_places));
  }
  const logic::Variable text = rows.row.variable(summed->column);
  const Decimal capacity = parse_number(std::string(column.span.width, '9'), column.number);
  const logic::Claim is_larger =
      number_compares(linting.claims, text, amount.number, spec::Expression::kGreater, capacity);
  std::vector<logic::Claim> wanted =
      claims_of(rows.around({text}, 16, [](auto& each) { return each.is_of_one_field(); }));
  wanted.insert(wanted.begin(),
                {is_larger, rows.row.filled(summed->column), rows.form_of(summed->column)});
  if (const auto witness = solve(linting.claims, wanted).witness(text)) {
    add(fmt::format("`{}` holds at most {}, but one `{}` can be {}", column.name,
                    to_string(capacity), amount.name,
                    // It may have come out of an extract.
                    amount.sensitive || linting.plan.spec.has_secret_extract()
                        ? "more"
                        : to_string(parse_number(*witness, amount.number))),
        fmt::format("widen it, or limit `{}` by an ASSERT", amount.name));
  }
}

}  // namespace

void lint_layouts(Linting& linting) {
  const spec::Spec& spec = linting.plan.spec;
  for (const spec::Table& table : spec.tables) {
    if (table.origin == spec::Origin::grouped) continue;
    const spec::Framing& framing = spec.layouts[table.layout].framing;
    if (framing.format == spec::Format::fixed && table.origin != spec::Origin::json)
      lint_positions(spec, table, linting.remarks);
    for (const spec::Column& column : table.columns) {
      if (!column.absent) lint_spelling(framing, table, column, linting.remarks);
    }
  }
  for (const spec::Layout& layout : spec.layouts) {
    for (std::size_t state = 1; state < layout.structure.states.size(); ++state) {
      if (layout.structure.states[state].role == Structure::Role::control)
        lint_figures(linting, layout, state);
    }
  }
  for (const plan::Rule& rule : linting.plan.rules) {
    if (!rule.source->expected) continue;
    lint_total(linting, rule, *rule.source->expected);
    const std::string& encoding = spec.layout_of(rule.table).framing.encoding;
    if (const std::string& constant = rule.source->expected->text;
        !is_ascii(constant) && !read::can_encode(constant, encoding))
      linting.remarks.add(
          {codes::kCannotFit, Severity::error, rule.source->place,
           fmt::format("{} cannot be written in {}", toml_string(constant), encoding),
           "correct the constant, or the layout's `encoding`", spec.table(rule.table).name,
           rule.label});
  }
}

}  // namespace flatproof::analyze
