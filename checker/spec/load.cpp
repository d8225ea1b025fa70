#include <algorithm>

#include "spec/draft.hpp"
#include "spec/parse_structure.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

void add_extracts(Spec& spec, const Node& document, const Loading& loading) {
  const Node* extracts = document.find("extracts");
  if (extracts == nullptr) return;
  for (const Node& node : extracts->entries()) {
    Extract extract = read_extract(node, {}, loading);
    std::erase_if(spec.extracts, [&](const Extract& other) { return other.name == extract.name; });
    spec.files.push_back(extract.path);
    if (extract.layout)
      spec.files.insert(spec.files.end(), extract.layout->files.begin(),
                        extract.layout->files.end());
    spec.extracts.push_back(std::move(extract));
  }
}

void add_allowance(Spec& spec, const Node& node) {
  node.allow_only({"code", "table", "column", "rule", "reason"});
  if (node.find("reason") == nullptr || is_blank(node.get("reason").text()))
    node.fail("an [[allow]] needs its `reason`",
              "say why the finding is harmless here, for whoever reads the spec next");
  const auto names_at = [&](std::string_view key) {
    Names names;
    if (const Node* entry = node.find(key)) {
      for (const Node& item : entry->one_or_list()) names.push_back(to_lower(item.name()));
    }
    return names;
  };
  spec.allowances.push_back(
      {node.place, node.get("code"), names_at("table"), names_at("column"), names_at("rule")});
}

void refuse_derived_key(const Node& record, const Node& document) {
  const Node* key = record.find("key");
  if (key == nullptr) return;
  for (const Node& derive : document.list_at("derive")) {
    for (const Node& column : derive.get("column").one_or_list()) {
      const std::string name = as_named_table(column).get("name").name();
      if (std::ranges::any_of(key->one_or_list(), [&](const Node& part) {
            return equal_ignoring_case(part.name(), name);
          }))
        key->fail(fmt::format("`{}` is derived, but a record's key is the file's own", name),
                  "use this row's own columns, or a change to a map would make old records new; "
                  "for a period that only a header has, send each with a --ledger of its own");
    }
  }
}

/// A document holds nodes from each file that it extends.
void note_files(Spec& spec, const Node& node) {
  if (!std::ranges::contains(spec.files, node.place.file)) spec.files.push_back(node.place.file);
  for (const Node& item : node.items) note_files(spec, item);
}

void note_secrets(Spec& spec) {
  for (const Table& table : spec.tables) {
    if (std::ranges::none_of(table.columns, &Column::sensitive)) continue;
    spec.layouts[table.layout].has_sensitive = true;
    for (Extract& extract : spec.extracts) extract.may_hold_secrets = true;
  }
}

/// The one table that a document knows of, if so. A rule set may add others to a layout's.
std::optional<TableId> sole_table(const Draft& draft, const Node& document) {
  const auto& tables = draft.spec.tables;
  if (tables.size() == 1) return 0;
  if (document.list_at("table").size() != 1 || document.find("record") != nullptr)
    return std::nullopt;
  const auto layout = to_u32(&document - draft.documents.data());
  return to_u32(std::ranges::find(tables, layout, &Table::layout) - tables.begin());
}

/// What a document says once all tables and columns are known.
void add_checks(Draft& draft, const Node& document) {
  Spec& spec = draft.spec;
  const Mistakes& mistakes = draft.mistakes;
  note_files(spec, document);
  for (const Node& rule : document.list_at("rule"))
    mistakes.attempt([&] { add_rule(spec, rule, sole_table(draft, document)); });
  for (const Node& allow : document.list_at("allow"))
    mistakes.attempt([&] { add_allowance(spec, allow); });
  if (const Node* reader = document.find("reader")) spec.reader = *reader;
}

}  // namespace

Spec load(const std::string& path, const Loading& loading) {
  const Mistakes& mistakes = loading.mistakes;
  const Node top = read_document(path, loading.overlay);
  const Node* layout = top.find("layout");
  if (layout != nullptr)
    mistakes.attempt([&] {
      top.allow_only({"version", "extends", "layout", "record", "extracts", "derive", "rule",
                      "allow", "reader", "workday"});
    });

  Draft draft;
  Spec& spec = draft.spec;
  spec.overlay = loading.overlay;
  draft.mistakes = mistakes;
  draft.secrets = loading.secrets;
  add_layout(draft, layout != nullptr
                        ? read_document(spec_path(*layout), spec.overlay, layout->place)
                        : top);
  if (draft.lacks_columns) throw Unfinished();

  std::optional<Node> record;
  std::optional<Node>& workday = spec.workday;
  for (const Node* document : {&std::as_const(draft.documents[0]), &top}) {
    if (const Node* node = document->find("record")) record = *node;
    if (const Node* node = document->find("workday")) workday = *node;
  }

  if (record) refuse_derived_key(*record, top);
  if (record) add_record_tables(draft, *record);
  if (draft.lacks_columns) throw Unfinished();
  if (layout != nullptr) draft.documents.push_back(top);
  for (const Node& document : draft.documents) add_extracts(spec, document, loading);
  for (const Node& document : draft.documents) {
    for (const Node& node : document.list_at("derive")) {
      if (!mistakes.attempt([&] { add_derivation(draft, node, sole_table(draft, document)); }))
        throw Unfinished();
    }
  }
  if (record) share_columns(spec, *record, workday ? &*workday : nullptr);
  note_secrets(spec);

  for (LayoutId id = 0; id < spec.layouts.size(); ++id) {
    spec.layouts[id].structure = parse_structure(draft.documents[id], spec, id);
  }
  assign_roles(draft, record ? &*record : nullptr);

  for (TableId id = 0; id < spec.tables.size(); ++id) add_table_rules(draft, id);
  for (const Node& document : draft.documents) add_checks(draft, document);
  if (workday && workday->find("wsdl") != nullptr)
    spec.files.push_back(workday->get("wsdl").path());
  return std::move(spec);
}

}  // namespace flatproof::spec
