#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "spec/column.hpp"
#include "spec/derivation.hpp"
#include "spec/expression.hpp"
#include "spec/extract.hpp"
#include "spec/framing.hpp"
#include "spec/loading.hpp"
#include "spec/node.hpp"
#include "spec/structure.hpp"
#include "value/finding.hpp"

// A layout and its rule set as one typed model. Every part remembers where it was written.
namespace flatproof::spec {

using LayoutId = std::uint32_t;  // index into `Spec::layouts`

/// Where a table's rows come from.
enum class Origin : std::uint8_t {
  file,
  json,     // the objects in a cell of the host's rows
  segment,  // parts that repeat along the host's rows
  grouped,  // the host's rows that share a key; it has the host's column ids
};

struct Table {
  std::string name;
  Place place;
  KeyPlaces keys;
  LayoutId layout = 0;
  Origin origin = Origin::file;
  std::vector<Column> columns;         // its fields
  std::vector<DerivedColumn> derived;  // with the same ids in its variants and its grouped root
  std::map<std::string, ColumnId> by_name;  // in lower case
  std::string starts_with;
  std::optional<Expression> when;
  std::string when_source;
  std::uint32_t row_length = 0;
  Place row_length_place;
  bool is_control = false;  // never a record, even though it repeats

  /// A variant counts as its base in structures, totals and rules, and keeps its column ids.
  TableId base = 0;  // itself, unless it is a variant
  bool is_variant = false;
  std::vector<TableId> variants;

  TableId host = 0;
  ColumnId host_column = 0;  // of JSON rows
  Span segments;             // of fixed-width segments: all of them together
  bool has_segments = false;

  /// By column, in a delimited table where any has `when` or `repeat`: how many fields it takes.
  std::vector<std::optional<Expression>> field_counts;

  [[nodiscard]] const Column& column(ColumnId id) const {
    return is_derived(id) ? derived_column(id) : columns[id];
  }
  [[nodiscard]] const DerivedColumn& derived_column(ColumnId id) const {
    return derived[id - kFirstDerived];
  }

  /// Whether a structure can name it.
  [[nodiscard]] bool has_place() const { return origin == Origin::file && !is_variant; }
  [[nodiscard]] bool is_embedded() const {
    return origin == Origin::json || origin == Origin::segment;
  }
  /// Whether, in a delimited layout, its fields and its columns are not one to one.
  [[nodiscard]] bool is_regrouped() const {
    return !columns.empty() && (columns.back().takes_rest || has_segments || !field_counts.empty());
  }
  [[nodiscard]] bool has_marker() const { return !starts_with.empty() || when.has_value(); }

  /// The columns that are not absent, from left to right.
  [[nodiscard]] std::vector<ColumnId> in_order_of_position() const;

  /// Those that are not absent: as declared, and then the derived ones.
  [[nodiscard]] std::vector<ColumnId> all_columns() const;
  [[nodiscard]] std::optional<ColumnId> find_column(std::string_view wanted) const;
  [[nodiscard]] ColumnId column_named(const Node& wanted) const;
  [[nodiscard]] std::vector<ColumnId> columns_named(const Node& one_or_list) const;
  /// For what a derived column cannot be.
  [[nodiscard]] ColumnId field_named(const Node& wanted) const;
};

/// One file of a load: the main one, or a file of child rows.
struct Layout {
  Place place;
  Framing framing;
  Structure structure;
  TableId data_table = 0;  // the first whose rows are records; a header row names its columns
  bool has_sensitive = false;

  /// Where rows find their record by key: the table of such rows, and its key columns.
  std::optional<TableId> keyed_table;
  std::vector<ColumnId> key;

  KeyPlaces keys;
};

struct Record {
  Place place;
  TableId root = 0;
  std::vector<ColumnId> key;
  std::vector<ColumnId> shared;  // of a grouped record: the columns on which its rows must agree
};

struct Conversion;

/// A rule as it is written. Its check decides what `columns` and `parameter` mean.
struct Rule {
  std::string id;
  Place place;
  std::optional<Place> amended_at;  // by a later `[[rule]]` with its id
  TableId table = 0;
  std::vector<Node> columns;
  Node check;
  std::optional<Node> parameter;
  std::optional<Expression> when;
  std::string when_source;
  Severity severity = Severity::error;
  Place severity_place;
  std::string message;

  // A rule that a layout's column implies.
  bool from_layout = false;
  std::optional<Expression> expected;
  bool may_be_blank = false;

  // A rule that the Workday mapping implies. No `[[rule]]` can change one.
  std::string reason;                            // never empty
  std::shared_ptr<const Conversion> conversion;  // it judges what is sent, and not a field's text

  std::optional<std::uint32_t> derivation;  // of the rule that reports its misses

  [[nodiscard]] bool is_from_mapping() const { return !reason.empty(); }
};

/// An `[[allow]]`: a finding of `lint` or `fuzz` that the spec's author has weighed.
struct Allowance {
  Place place;
  Node code;
  Names tables;  // any, if there are none; and so for the others
  Names columns;
  Names rules;
};

struct Spec {
  std::vector<Layout> layouts;
  std::vector<Table> tables;
  std::optional<Record> record;
  std::vector<Extract> extracts;
  std::vector<Derivation> derivations;  // each after those that it reads
  std::vector<Rule> rules;
  std::vector<Allowance> allowances;
  std::optional<Node> reader;
  std::optional<Node> workday;
  Names files;  // all that it was read from or will read
  Overlay overlay;
  LayoutReader read_by_layout;
  bool disguises_extracts = false;  // see `plan::disguised`

  [[nodiscard]] const Table& table(TableId id) const { return tables[id]; }
  [[nodiscard]] const Layout& layout_of(TableId id) const { return layouts[tables[id].layout]; }
  [[nodiscard]] std::optional<TableId> find_table(std::string_view wanted) const;
  [[nodiscard]] TableId table_named(const Node& wanted) const;

  [[nodiscard]] std::size_t extract_named(const Node& wanted) const;

  [[nodiscard]] const Derivation& derivation_of(TableId id, ColumnId column) const {
    return derivations[tables[id].derived_column(column).derivation];
  }
  /// The fields of a row that these columns of it are, or are derived from; each once.
  [[nodiscard]] std::vector<ColumnId> fields_behind(TableId id,
                                                    std::span<const ColumnId> columns) const;

  /// The table that stands in the structure for rows of `id`: its base, or its host's.
  [[nodiscard]] TableId placed(TableId id) const {
    return tables[tables[id].origin == Origin::file ? id : tables[id].host].base;
  }

  /// Whether one row serves both tables: a variant and its base, a grouped root and its host.
  [[nodiscard]] bool shares_rows(TableId left, TableId right) const;

  /// Whether the layout of an extract has a sensitive column.
  [[nodiscard]] bool has_secret_extract() const;

  /// Whether rows find their record by key, so that no record is whole before the end.
  [[nodiscard]] bool has_keyed_rows() const { return layouts.back().keyed_table.has_value(); }
};

/// Whether a table is a header or a trailer, whose rows are in no record.
[[nodiscard]] bool is_control(const Spec& spec, const Table& table);

/// The name of each sensitive column, in lower case and in order.
[[nodiscard]] Names secrets_of(const Spec& spec);

/// A text column holds dates in the format that a DATE rule gives it.
[[nodiscard]] std::optional<DateFormat> date_format_of(const Spec& spec, TableId table,
                                                       ColumnId column);

/// Loads a layout or a rule set, and all that it names. Throws `Error` at the first mistake that
/// `loading` does not keep, or that leaves no layout to go on with.
[[nodiscard]] Spec load(const std::string& path, const Loading& loading = {});

[[nodiscard]] bool is_builtin(std::string_view path);

/// The spec that a key such as `layout` names: a built-in layout, or a path from the key's file.
[[nodiscard]] std::string spec_path(const Node& name);

/// Throws `Error` unless a file has the one `version` that there is.
void check_version(const Node& document);

/// The text of a spec file. Throws `Error` if it cannot be read.
[[nodiscard]] std::string read_source(const std::string& path);

}  // namespace flatproof::spec
