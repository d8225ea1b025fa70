#pragma once

#include <string>
#include <vector>

#include "spec/spec.hpp"

// The steps of `load`. Tables come first, then structures, and last whatever holds an expression,
// since an expression may name any table or group.
namespace flatproof::spec {

/// A spec being loaded, with the TOML that later steps still need.
struct Draft {
  struct TableSource {
    Node table;
    std::vector<Node> columns;  // by column id, with named types filled in
    std::vector<std::pair<ColumnId, Node>> derived{};
  };

  Spec spec;
  Mistakes mistakes;
  Names secrets;
  bool lacks_columns = false;        // through mistakes that were kept
  std::vector<Node> documents;       // by layout id
  std::vector<TableSource> sources;  // by table id
};

/// A spec file with whatever it `extends` merged in. `named_at` takes the blame if it is missing.
[[nodiscard]] Node read_document(const std::string& path, const Overlay& overlay,
                                 const Place& named_at = {});

/// A column may be written as just its name.
[[nodiscard]] Node as_named_table(const Node& item);

/// Throws `Error` if the node has one of `keys`, which are for `owner` only, and that is not it.
void refuse_unless(bool is_owner, const Node& node, const Names& keys, std::string_view owner);

[[nodiscard]] Framing read_framing(const Node& document, Format format, const Mistakes& mistakes);

/// Adds a layout and its tables.
LayoutId add_layout(Draft& draft, Node document);

/// Adds `table`, with the columns that `node` lists.
TableId add_table(Draft& draft, Table table, const Node& node);

/// The columns of a table as written, with `each` spelled out and named types filled in.
[[nodiscard]] std::vector<Node> expand_columns(const Node& table, const Node& document,
                                               const Mistakes& mistakes);

/// The positions that `at` and `width` give.
[[nodiscard]] Span read_span(const Node& node, std::uint32_t next_offset,
                             const Mistakes& mistakes = {});

/// `next_offset` is where a fixed-width column with no `at` starts; nothing for other columns.
[[nodiscard]] Column read_column(const Draft& draft, const Node& node, const Node& document,
                                 std::optional<std::uint32_t> next_offset);

/// Adds the tables that `[record]` brings: a grouped root, JSON rows, files of child rows.
void add_record_tables(Draft& draft, const Node& record);

/// Adds a `[[derive]]` and its columns. It need not name its table if there is a `sole` one.
void add_derivation(Draft& draft, const Node& node, std::optional<TableId> sole);

/// Gives a grouped root the columns on which its rows must agree: those that `[record]` lists,
/// those that are derived on it, and those that `[workday]`, which may be null, sends once for it.
void share_columns(Spec& spec, const Node& record, const Node* workday);

/// Says of each state of each structure what it is to a record. `record` may be null.
void assign_roles(Draft& draft, const Node* record);

/// Adds the markers and rules that a table's own keys imply.
void add_table_rules(Draft& draft, TableId table);

/// Adds a `[[rule]]`, or applies it to the earlier rules of its id.
void add_rule(Spec& spec, const Node& node, std::optional<TableId> sole);

}  // namespace flatproof::spec
