#include <algorithm>

#include <fmt/core.h>

#include "spec/draft.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

using Role = Structure::Role;

TableId placed_table_named(const Spec& spec, const Node& name) {
  const TableId id = spec.table_named(name);
  if (!spec.table(id).has_place())
    name.fail(fmt::format("`{}` is not in a structure", name.scalar));
  return id;
}

TableId add_grouped_root(Draft& draft, const Node& node, Record& record) {
  Spec& spec = draft.spec;
  Table root;
  root.name = node.get("table").name();
  root.origin = Origin::grouped;
  root.host = placed_table_named(spec, node.get("grouped_from"));
  const Table& lines = spec.table(root.host);
  record.key = lines.columns_named(node.get("key"));
  root.columns = lines.columns;
  spec.layouts[0].keyed_table = root.host;
  spec.layouts[0].key = record.key;
  return add_table(draft, std::move(root), node);
}

void add_json_rows(Draft& draft, const Node& node, TableId root) {
  node.allow_only({"table", "json", "of", "columns"});
  const Spec& spec = draft.spec;
  const Node* of = node.find("of");
  Table rows;
  rows.name = node.get("table").name();
  rows.origin = Origin::json;
  rows.host = of != nullptr ? placed_table_named(spec, *of) : spec.placed(root);
  rows.host_column = spec.table(rows.host).column_named(node.get("json"));
  rows.layout = spec.table(rows.host).layout;
  const bool is_secret = spec.table(rows.host).columns[rows.host_column].sensitive;
  const TableId id = add_table(draft, std::move(rows), node);
  for (Column& column : draft.spec.tables[id].columns) column.sensitive |= is_secret;
}

/// A cell that holds a sensitive column is sensitive, in every table that has it.
void hide_cells_of_secrets(Spec& spec) {
  for (const Table& rows : spec.tables) {
    if (rows.origin != Origin::json || std::ranges::none_of(rows.columns, &Column::sensitive))
      continue;
    for (TableId id = 0; id < spec.tables.size(); ++id) {
      if (spec.shares_rows(id, rows.host))
        spec.tables[id].columns[rows.host_column].sensitive = true;
    }
  }
}

void add_child_file(Draft& draft, const Node& node, const Node& record) {
  node.allow_only({"table", "layout", "key"});
  const Node& path = node.get("layout");
  const LayoutId id =
      add_layout(draft, read_document(spec_path(path), draft.spec.overlay, path.place));
  Spec& spec = draft.spec;
  const TableId table = placed_table_named(spec, node.get("table"));
  if (spec.table(table).layout != id) node.get("table").fail("this table is not in that layout");

  const Node& root_key = record.get("key");
  const Node& key = node.find("key") != nullptr ? node.get("key") : root_key;
  if (key.one_or_list().size() != root_key.one_or_list().size()) {
    key.fail("a child's key needs as many columns as the record's");
  }
  spec.layouts[id].keyed_table = table;
  spec.layouts[id].key = spec.table(table).columns_named(key);
}

std::span<Structure::State> rows_of(Structure& structure) {
  return std::span(structure.states).subspan(1);
}

/// With no `[record]`, each row of a table that repeats is a record. If none does, every row is.
void make_data_rows_records(const Spec& spec, Structure& structure) {
  const bool any_repeats = std::ranges::any_of(structure.states, &Structure::State::repeats);
  for (Structure::State& state : rows_of(structure)) {
    if ((state.repeats || !any_repeats) && !spec.table(state.table).is_control)
      state.role = Role::root;
  }
}

/// The rows that follow a root in its own group are its children.
void make_nested_records(const Spec& spec, Structure& structure, TableId root) {
  for (std::size_t id = 1; id < structure.states.size(); ++id) {
    Structure::State& state = structure.states[id];
    if (state.table != root) continue;
    state.role = Role::root;
    for (std::size_t later = id + 1; later < state.group_end && !state.repeats; ++later) {
      Structure::State& child = structure.states[later];
      if (!spec.table(child.table).is_control) child.role = Role::child;
    }
  }
}

}  // namespace

void share_columns(Spec& spec, const Node& record, const Node* workday) {
  Table& root = spec.tables[spec.record->root];
  if (root.origin != Origin::grouped) return;
  const Table& lines = spec.table(root.host);

  std::vector<ColumnId> wanted;
  if (!record.list_at("columns").empty()) wanted = lines.columns_named(record.get("columns"));
  for (const Derivation& derivation : spec.derivations) {
    if (derivation.is_of_record) wanted.push_back(derivation.columns[0]);
  }
  for (const Node& map : workday != nullptr ? workday->list_at("map") : std::span<const Node>()) {
    const Node* table = map.find("table");
    if (table != nullptr && !equal_ignoring_case(table->name(), root.name)) continue;
    for (const Node& field : map.list_at("fields")) {
      for (const char* key : {"column", "references", "parent_column"}) {
        const Node* name = field.find(key);
        if (const auto id = name != nullptr ? lines.find_column(name->name()) : std::nullopt)
          wanted.push_back(*id);
      }
    }
  }

  const auto is_key = [&](ColumnId id) { return std::ranges::contains(spec.record->key, id); };
  std::vector<ColumnId>& shared = spec.record->shared;
  shared = spec.fields_behind(root.host, wanted);
  std::erase_if(shared, is_key);
  const auto is_absent = [&](ColumnId id) {
    return !is_key(id) && !std::ranges::contains(shared, id);
  };
  for (ColumnId id = 0; id < root.columns.size(); ++id) root.columns[id].absent = is_absent(id);
  root.by_name = lines.by_name;
  root.derived = lines.derived;
  for (DerivedColumn& column : root.derived)
    column.absent |= std::ranges::any_of(spec.derivations[column.derivation].fields, is_absent);
}

void add_record_tables(Draft& draft, const Node& record) {
  record.allow_only({"table", "key", "grouped_from", "columns", "child"});
  Record read;
  read.place = record.place;
  if (record.find("grouped_from") != nullptr) {
    read.root = add_grouped_root(draft, record, read);
  } else {
    if (const Node* shared = record.find("columns")) shared->fail("`columns` needs `grouped_from`");
    const Node* name = record.find("table");
    if (name == nullptr && draft.spec.tables.size() > 1) record.fail("`table` is missing here");
    read.root = name != nullptr ? placed_table_named(draft.spec, *name) : 0;
    if (const Node* key = record.find("key"))
      read.key = draft.spec.table(read.root).columns_named(*key);
  }
  for (const Node& child : record.list_at("child")) {
    if (child.find("layout") != nullptr) {
      add_child_file(draft, child, record);
    } else {
      add_json_rows(draft, child, read.root);
    }
  }
  if (!draft.lacks_columns) hide_cells_of_secrets(draft.spec);
  draft.spec.record = std::move(read);
}

void assign_roles(Draft& draft, const Node* record) {
  Spec& spec = draft.spec;
  for (Layout& layout : spec.layouts) {
    if (layout.keyed_table) {
      for (Structure::State& state : rows_of(layout.structure)) {
        if (state.table == layout.keyed_table) state.role = Role::child;
      }
    } else if (spec.record) {
      make_nested_records(spec, layout.structure, spec.record->root);
    } else {
      make_data_rows_records(spec, layout.structure);
    }
    const auto rows = rows_of(layout.structure);
    const auto data = std::ranges::find_if(
        rows, [](const Structure::State& row) { return row.role != Role::control; });
    if (data == rows.end()) {
      throw Error(record != nullptr ? record->place : layout.structure.place,
                  "no table of the structure holds records");
    }
    layout.data_table = data->table;
  }
}

}  // namespace flatproof::spec
