#include "spec/extract.hpp"

#include "spec/draft.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

void read_layout(const Node& node, const Node& name, Loading loading, Extract& extract) {
  // Which also keeps a spec from naming itself.
  if (std::exchange(loading.is_of_extract, true))
    name.fail("the layout of an extract cannot have such extracts of its own");
  loading.mistakes = {};
  const std::string path = spec_path(name);
  static_cast<void>(read_document(path, loading.overlay, name.place));
  extract.layout = std::make_shared<const Spec>(load(path, loading));
  const Spec& spec = *extract.layout;
  if (spec.layouts.size() > 1) name.fail("an extract is one file, but this reads several");
  const Node* table = node.find("table");
  extract.table = table != nullptr ? spec.table_named(*table) : spec.layouts[0].data_table;
}

}  // namespace

bool Extract::is_sensitive(const Node& column) const {
  return layout && layout->table(table).column(layout->table(table).column_named(column)).sensitive;
}

Extract read_extract(const Node& node, std::string id_type, const Loading& loading) {
  const Node* layout = node.find("layout");
  const Node* format = node.find("format");
  const Node* file = node.find("file");
  const bool is_json = format != nullptr
                           ? format->choice<bool>({{"csv", false}, {"json", true}})
                           : file != nullptr && to_lower(file->text()).ends_with(".json");
  Names keys{"file", "id_type", "column"};
  if (layout != nullptr) {
    keys.insert(keys.end(), {"layout", "table"});
  } else if (is_json) {
    keys.insert(keys.end(), {"format", "encoding"});
  } else {
    keys.insert(keys.end(), {"format", "layout", "separator", "quote", "escape", "trim", "encoding",
                             "skip_lines", "comment"});
  }
  node.allow_only(keys);

  Extract extract{.name = node.key,
                  .path = node.get("file").path(),
                  .place = node.get("file").place,
                  .framing = read_framing(node, Format::delimited, loading.mistakes),
                  .is_json = is_json && layout == nullptr,
                  .id_type = std::move(id_type)};
  extract.framing.header_row = true;
  extract.framing.allows_extra_columns = true;
  if (layout != nullptr) read_layout(node, *layout, loading, extract);
  if (const Node* type = node.find("id_type")) {
    extract.id_type = type->name();
    extract.id_type_place = type->place;
  }
  if (const Node* column = node.find("column")) {
    if (extract.id_type.empty())
      column->fail("`column` names the column of IDs, and needs `id_type`");
    extract.id_column = *column;
  }
  return extract;
}

}  // namespace flatproof::spec
