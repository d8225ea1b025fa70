#include "analyze/outline.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

using spec::ColumnId;
using spec::TableId;

constexpr std::uint32_t kRulerWidth = 100;

/// Cells in columns, each as wide as its widest.
std::string lined_up(const std::vector<Names>& rows) {
  std::vector<std::size_t> widths;
  for (const Names& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], display_width(printable(row[i])));
  }
  std::string text;
  for (const Names& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      if (widths[i] > 0) text += "  " + cell + std::string(widths[i] - display_width(cell), ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string ruler(const spec::Table& table) {
  if (table.row_length == 0) return "";
  std::string scale;
  for (std::uint32_t end = 10; scale.size() < table.row_length; end += 10) {
    const std::string label = std::to_string(end);
    scale += std::string("....+.....").replace(10 - label.size(), label.size(), label);
  }
  std::string boxes(table.row_length, ' ');
  if (is_ascii(table.starts_with))
    boxes.replace(0, table.starts_with.size(),
                  printable(table.starts_with).substr(0, table.starts_with.size()));
  for (const spec::Column& column : table.columns) {
    if (column.absent || column.span.end() > table.row_length) continue;
    const std::uint32_t width = column.span.width;
    const std::string name = is_ascii(column.name) ? printable(column.name) : "";
    boxes.replace(
        column.span.offset, width,
        width == 1 ? "|" : fmt::format("[{:-<{}}]", name.substr(0, width - 2), width - 2));
  }
  std::string text;
  for (std::uint32_t start = 0; start < table.row_length; start += kRulerWidth) {
    const std::uint32_t size = std::min(kRulerWidth, table.row_length - start);
    text += lined_up({{scale.substr(start, size)}, {boxes.substr(start, size)}});
  }
  return text;
}

std::string type_of_column(const spec::Column& column) {
  constexpr std::array kTypes{"text", "integer", "decimal", "date", "datetime", "boolean"};
  std::string text = kTypes[std::to_underlying(column.type)];
  if (column.date) text += " " + column.date->pattern();
  if (column.number.implied_places > 0)
    text += fmt::format(", scale {}", column.number.implied_places);
  if (column.span.width > 0 && column.padding == spec::Padding::none) text += ", zero-filled";
  if (column.span.width > 0 && column.padding == spec::Padding::before) text += ", right-aligned";
  return column.sensitive ? text + ", sensitive" : text;
}

std::string demand_of(const plan::Rule& rule) {
  const spec::Rule& source = *rule.source;
  std::string demand = source.parameter && (!source.from_layout || rule.code->name != "TYPE")
                           ? spec::spelled(*source.parameter)
                           : "";
  if (source.expected && demand.empty())
    demand =
        toml_string(source.expected->type == spec::Type::text ? source.expected->text
                                                              : to_string(source.expected->number));
  if (!source.when_source.empty())
    demand += (demand.empty() ? "when " : " when ") + source.when_source;
  if (source.conversion && demand.empty()) demand = describe(source.conversion->target);
  if (source.is_from_mapping())
    demand += fmt::format("{}({})", demand.empty() ? "" : " ", source.reason);
  return demand;
}

std::string rules_of(const plan::Plan& plan, TableId id) {
  std::vector<Names> rows;
  for (const plan::Rule& rule : plan.rules) {
    if (rule.table != id || (rule.source->table != id && !rule.source->from_layout)) continue;
    const spec::Rule& source = *rule.source;
    Names names;
    for (const ColumnId column : rule.columns)
      names.push_back(plan.spec.table(id).column(column).name);
    rows.push_back({names.empty() ? rule.label : fmt::to_string(fmt::join(names, ", ")),
                    std::string(rule.code->name),
                    rule.severity == Severity::error ? "" : std::string(name_of(rule.severity)),
                    fmt::format("{}:{}", source.place.file, source.place.line), demand_of(rule)});
  }
  return rows.empty() ? "" : "\n" + lined_up(rows);
}

std::string heading_of(const spec::Spec& spec, const spec::Table& table) {
  Names facts;
  if (table.is_variant)
    facts.push_back("a variant of " + spec.table(table.base).name + ", whose [[rule]]s it shares");
  if (table.origin == spec::Origin::grouped)
    facts.push_back("the " + spec.table(table.host).name + " rows that share a key");
  if (table.origin == spec::Origin::json)
    facts.push_back("the objects in " + spec.table(table.host).column(table.host_column).name);
  if (table.origin == spec::Origin::segment)
    facts.push_back("segments of " + spec.table(table.host).name);
  if (!table.starts_with.empty()) facts.push_back("starts with " + toml_string(table.starts_with));
  if (table.when) facts.push_back("when " + table.when_source);
  if (table.row_length > 0)
    facts.push_back(counted(
        table.row_length,
        spec.layouts[table.layout].framing.units == spec::Units::bytes ? "byte" : "character"));
  return printable(
      fmt::format("{}{}{}", table.name, facts.empty() ? "" : ": ", fmt::join(facts, ", ")));
}

std::string framing_of(const spec::Layout& layout) {
  const spec::Framing& framing = layout.framing;
  const auto mark = [](std::optional<char> each) {
    return each ? toml_string({&*each, 1}) : "none";
  };
  std::string text =
      framing.format == spec::Format::fixed
          ? "fixed width"
          : fmt::format("separator {}, quote {}, escape {}{}", toml_string(framing.separator),
                        mark(framing.quote), mark(framing.escape),
                        framing.header_row ? ", header row" : "");
  return printable(fmt::format("{}: {}, {}", layout.place.file, text, framing.encoding)) + "\n";
}

std::string request_of(const spec::Spec& spec, const wsdl::Mapping& mapping) {
  std::vector<Names> rows;
  for_each_part(mapping.request, [&](const wsdl::Part& part, const std::string& path) {
    rows.push_back({std::string(2 * std::ranges::count(path, '/'), ' ') + part.element->name,
                    part.element->is_required && part.element->choice == 0 ? "required" : "",
                    origin_of(spec, mapping, part)});
  });
  const wsdl::Resource& resource = mapping.resource;
  std::string text =
      "\n" +
      printable(fmt::format(
          "Sent by {} of {} {}, {} a call; {}", mapping.operation->name, mapping.service->name,
          mapping.service->version, counted(mapping.records_per_call, "record"),
          mapping.can_read_back() ? fmt::format("read back by {} and {}",
                                                resource.finder->operation->name, resource.id_path)
                                  : "not read back")) +
      "\n" + lined_up(rows);
  for (const Error& gap : mapping.gaps) text += printable(gap.what()) + "\n";
  return text;
}

}  // namespace

std::string origin_of(const spec::Spec& spec, const wsdl::Mapping& mapping,
                      const wsdl::Part& part) {
  if (!part.source)
    return part.is_per_row ? fmt::format("one for each {} row", spec.table(part.table).name) : "";
  const wsdl::Source& source = mapping.sources[*part.source];
  std::string text = source.conversion->id_types.empty() ? source.spelling
                                                         : "the references in " + source.spelling;
  if (!part.id_type.empty()) text += " as " + part.id_type;
  if (part.parent_id)
    text += fmt::format(" in {} {}", part.parent_type, mapping.sources[*part.parent_id].spelling);
  return source.when_source.empty() ? text : text + " when " + source.when_source;
}

std::string origin_of(const spec::Spec& spec, TableId table, ColumnId column) {
  using Missing = spec::Derivation::Missing;
  const spec::Derivation& derivation = spec.derivation_of(table, column);
  if (derivation.expression) return "`" + derivation.expression_source + "`";
  Names key;
  for (const ColumnId input : derivation.inputs)
    key.push_back(to_lower(spec.table(table).column(input).name));
  std::string text = "looked up by " + listed(key, "and");
  if (derivation.normalising.any()) text += " with normalise = " + spelled(derivation.normalising);
  if (derivation.missing == Missing::fallback)
    text += ", or else " +
            toml_string(derivation.defaults[spec.table(table).derived_column(column).part]);
  return derivation.missing == Missing::skip ? text + ", or else skipped" : text;
}

std::string outline(const plan::Plan& plan) {
  const spec::Spec& spec = plan.spec;
  std::string text;
  for (const spec::Layout& layout : spec.layouts) {
    text += framing_of(layout);
    for (const std::string& line : layout.structure.source) text += "  " + printable(line) + "\n";
  }
  if (spec.record) {
    Names key;
    for (const ColumnId column : spec.record->key)
      key.push_back(spec.table(spec.record->root).column(column).name);
    text += printable(fmt::format("A record is one {}{}", spec.table(spec.record->root).name,
                                  key.empty() ? "" : ", with the key " + listed(key, "and"))) +
            "\n";
  }
  for (const spec::Extract& extract : spec.extracts)
    text += printable(fmt::format("Extract {}: {}", extract.name, extract.path)) + "\n";
  for (const spec::Derivation& each : spec.derivations) {
    if (each.map)
      text +=
          printable(fmt::format("Map {}: {}", each.name, counted(each.map->size(), "key"))) + "\n";
  }
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    const spec::Table& table = spec.table(id);
    std::vector<Names> columns;
    for (const ColumnId column : table.in_order_of_position()) {
      const spec::Span span = table.column(column).span;
      std::string place = std::to_string(span.width == 0 ? column + 1 : span.offset + 1);
      if (span.width > 1) place += fmt::format("-{}", span.end());
      columns.push_back({place, table.column(column).name, type_of_column(table.column(column))});
    }
    for (const ColumnId column : table.all_columns()) {
      if (spec::is_derived(column))
        columns.push_back(
            {"", table.column(column).name,
             type_of_column(table.column(column)) + ", " + origin_of(spec, id, column)});
    }
    text += "\n" + heading_of(spec, table) + "\n" + ruler(table) + lined_up(columns) +
            rules_of(plan, id);
  }
  return plan.mapping ? text + request_of(spec, *plan.mapping) : text;
}

}  // namespace flatproof::analyze
