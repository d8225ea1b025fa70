#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

#include "spec/draft.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

constexpr std::size_t kMostTables = 1000;

bool overlap(const Span& left, const Span& right) {
  return left.offset < right.end() && right.offset < left.end();
}

/// A variant's column replaces the inherited one of its name, and ousts the inherited ones that it
/// overlaps. `own` is the variant's names so far.
void place_in_variant(Table& table, Draft::TableSource& source, Column column, const Node& node,
                      const std::set<std::string>& own) {
  const auto same = std::ranges::find_if(table.columns, [&](const Column& inherited) {
    return equal_ignoring_case(inherited.name, column.name);
  });
  for (Column& other : table.columns)
    other.absent |= overlap(other.span, column.span) && !own.contains(to_lower(other.name));
  if (same == table.columns.end()) {
    table.columns.push_back(std::move(column));
    source.columns.push_back(node);
    return;
  }
  if (type_of(*same) != type_of(column) || (column.sensitive && !same->sensitive)) {
    node.fail(
        fmt::format("`{}` must keep the type and sensitivity that its base gives it", column.name));
  }
  column.sensitive = same->sensitive;
  source.columns[static_cast<std::size_t>(same - table.columns.begin())] = node;
  *same = std::move(column);
}

void read_row_length(Table& table, const Node& node, const Node& document,
                     const Mistakes& mistakes) {
  const Node* stated = node.find("row_length");
  if (stated == nullptr && table.has_place()) stated = document.find("row_length");
  if (stated != nullptr) {
    table.row_length = stated->integer(1, kLongestRow / 4);
    table.row_length_place = stated->place;
  }
  const bool fixed = stated != nullptr || table.is_variant;
  if (!fixed) {
    table.row_length = to_u32(count_characters(table.starts_with));
    table.row_length_place = table.place;
  }
  for (const Column& column : table.columns) {
    if (column.absent || column.span.end() <= table.row_length) continue;
    if (fixed) {
      mistakes.add(Error(
          column.place,
          fmt::format("`{}` ends at {}, but the row's length is {}", column.name, column.span.end(),
                      table.row_length),
          fmt::format("end it at {}, or set row_length = {}", table.row_length, column.span.end()),
          Error::Kind::past_end));
    } else {
      table.row_length = column.span.end();
    }
  }
}

void place_segments(Table& table, const Node& node, const Table& host) {
  const Node& at = node.get("at");
  table.segments = read_span(node, 0);
  if (table.row_length == 0) throw Unfinished{};  // Each of its columns has a mistake.
  if (table.segments.width % table.row_length != 0 || table.segments.end() > host.row_length) {
    at.fail(fmt::format("`at` must hold a whole number of segments of {}, within a row of {}",
                        table.row_length, host.row_length),
            "give the segment and its host each a `row_length`");
  }
}

void add_file_table(Draft& draft, const Node& node, LayoutId layout) {
  node.allow_only({"name", "columns", "starts_with", "when", "row_length", "variant_of", "control",
                   "segment_of", "at"});
  Table table;
  if (const Node* base = node.find("variant_of")) {
    table = draft.spec.table(draft.spec.table_named(*base));
    if (!table.has_place() || table.layout != layout) {
      base->fail("a variant's base must be a plain table of the same layout");
    }
    if (node.find("when") == nullptr && node.find("starts_with") == nullptr) {
      node.fail("a variant needs `when` or `starts_with`, to tell its rows from its base's");
    }
    table.is_variant = true;
    table.variants.clear();
  }
  table.name = node.get("name").name();
  table.layout = layout;
  table.is_control = node.flag("control");
  if (const Node* marker = node.find("starts_with")) table.starts_with = marker->text();

  if (const Node* host = node.find("segment_of")) {
    node.allow_only({"name", "columns", "segment_of", "at", "row_length"});
    table.origin = Origin::segment;
    table.host = draft.spec.table_named(*host);
    Table& holder = draft.spec.tables[table.host];
    if (!holder.has_place() || !holder.variants.empty() ||
        std::exchange(holder.has_segments, true)) {
      host->fail(
          "segments need a plain table with no other segments; declare them before its variants");
    }
  } else if (const Node* at = node.find("at")) {
    at->fail("only a table with `segment_of` has an `at`");
  }

  Table& added = draft.spec.tables[add_table(draft, std::move(table), node)];
  if (draft.spec.layouts[layout].framing.format == Format::fixed) {
    read_row_length(added, node, draft.documents[layout], draft.mistakes);
    if (added.origin == Origin::segment) place_segments(added, node, draft.spec.table(added.host));
  } else if (const Node* length = node.find("row_length")) {
    length->fail("`row_length` is for fixed-width layouts only");
  }
}

void find_row_starts(Draft& draft, LayoutId id) {
  for (const Table& table : draft.spec.tables) {
    if (table.layout != id || !table.has_place()) continue;
    if (table.starts_with.empty())
      throw Error(table.place, "`loose_lines` needs `starts_with` on every table");
    draft.spec.layouts[id].framing.row_starts.push_back(table.starts_with);
  }
}

void find_common_length(Draft& draft, LayoutId id) {
  std::set<std::uint32_t> lengths;
  for (const Table& table : draft.spec.tables) {
    if (table.layout == id && table.origin == Origin::file) lengths.insert(table.row_length);
  }
  Framing& framing = draft.spec.layouts[id].framing;
  framing.row_length = lengths.size() == 1 ? *lengths.begin() : 0;
  if (framing.line_end == LineEnd::none && framing.row_length == 0) {
    draft.documents[id]
        .get("line_end")
        .fail("rows with no line ends must all have one length",
              "set `row_length` at the top of the layout");
  }
}

}  // namespace

TableId add_table(Draft& draft, Table table, const Node& node) {
  Spec& spec = draft.spec;
  const auto id = to_u32(spec.tables.size());
  const auto same_name = [&](const Table& other) {
    return equal_ignoring_case(other.name, table.name);
  };
  if (std::ranges::any_of(spec.tables, same_name)) {
    node.fail(fmt::format("there is already a table named `{}`", table.name));
  }
  if (id == kMostTables) node.fail(fmt::format("a spec can have at most {} tables", kMostTables));

  Draft::TableSource source{node, {}};
  if (table.is_variant) {
    source.columns = draft.sources[table.base].columns;
    spec.tables[table.base].variants.push_back(id);
  } else {
    table.base = id;
  }
  table.place = node.place;
  table.keys = KeyPlaces(node);

  const Node& document = draft.documents[table.layout];
  std::optional<std::uint32_t> next_offset;
  if (table.origin != Origin::json && spec.layouts[table.layout].framing.format == Format::fixed) {
    next_offset = 0;
  }
  std::set<std::string> names;
  std::set<std::string> headings;
  for (const Node& item : table.origin == Origin::grouped
                              ? std::vector<Node>()
                              : expand_columns(node, document, draft.mistakes)) {
    Column column;
    if (!draft.mistakes.attempt(
            [&] { column = read_column(draft, item, document, next_offset); })) {
      draft.lacks_columns = true;
      continue;
    }
    if (next_offset) next_offset = column.span.end();
    if (!names.insert(to_lower(column.name)).second) {
      item.fail(fmt::format("table `{}` already has a column `{}`", table.name, column.name));
    }
    if (!headings.insert(to_lower(column.heading)).second) {
      item.fail(fmt::format("another column has the heading `{}`", column.heading));
    }
    if (!table.columns.empty() && table.columns.back().takes_rest && !table.is_variant) {
      throw Error(table.columns.back().place, "only the last column can take the `rest` of a row");
    }
    if (table.is_variant) {
      place_in_variant(table, source, std::move(column), item, names);
      if (spec.layouts[table.layout].framing.header_row &&
          table.columns.size() > spec.table(table.base).columns.size()) {
        item.fail("under a header row, a variant cannot add columns");
      }
    } else {
      table.columns.push_back(std::move(column));
      source.columns.push_back(item);
    }
  }
  if (table.columns.empty() && table.starts_with.empty() && !draft.lacks_columns) {
    node.fail(fmt::format("table `{}` has no `columns`", table.name));
  }
  for (ColumnId column = 0; column < table.columns.size(); ++column)
    table.by_name[to_lower(table.columns[column].name)] = column;
  spec.tables.push_back(std::move(table));
  draft.sources.push_back(std::move(source));
  return id;
}

LayoutId add_layout(Draft& draft, Node document) {
  if (const Node* nested = document.find("layout")) {
    nested->fail("this is a rule set, but a layout is needed", "one rule set `extends` another");
  }
  draft.mistakes.attempt([&] {
    document.allow_only(
        {"version",        "extends",      "format",         "encoding",      "units",
         "structure",      "groups",       "table",          "types",         "separator",
         "quote",          "escape",       "header_row",     "extra_columns", "row_length",
         "loose_padding",  "line_end",     "skip_lines",     "comment",       "keep_empty_rows",
         "ctrl_z",         "decimal_mark", "thousands_mark", "record",        "extracts",
         "rule",           "row_end_mark", "continuation",   "loose_lines",   "line_end_in_length",
         "trim",           "allow",        "reader",         "workday",       "derive",
         "skip_empty_rows"});
  });
  const Node* format = document.find("format");
  if (format == nullptr) {
    document.fail("a spec needs `format` or `layout`",
                  R"(a layout has format = "delimited" or "fixed"; a rule set names its `layout`)");
  }
  Layout layout;
  layout.place = format->place;
  layout.keys = KeyPlaces(document);
  layout.framing = read_framing(
      document,
      format->choice<Format>({{"delimited", Format::delimited}, {"fixed", Format::fixed}}),
      draft.mistakes);
  if (document.list_at("table").empty()) format->fail("a layout needs at least one [[table]]");

  const auto id = to_u32(draft.spec.layouts.size());
  draft.spec.layouts.push_back(std::move(layout));
  draft.documents.push_back(std::move(document));
  for (const Node& node : draft.documents[id].list_at("table")) add_file_table(draft, node, id);
  find_common_length(draft, id);
  if (draft.documents[id].flag("loose_lines")) find_row_starts(draft, id);
  return id;
}

}  // namespace flatproof::spec
