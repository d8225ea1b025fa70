#include "engine/markers.hpp"

#include <algorithm>

#include "engine/row_view.hpp"

namespace flatproof::engine {
namespace {

/// Rows that are not typed yet, as if they were of one table.
class RowsAs : public spec::Inputs {
 public:
  RowsAs(const TypedBatch& typed, std::span<const std::uint32_t> rows, TableId table)
      : typed_(typed), rows_(rows), table_(table) {}

  [[nodiscard]] std::size_t size() const override { return rows_.size(); }
  void read(const spec::Expression& leaf, std::span<spec::Value> values) override {
    for (std::size_t i = 0; i < rows_.size(); ++i)
      values[i] = RowView(typed_, rows_[i], table_).lenient().read(leaf);
  }

 private:
  const TypedBatch& typed_;
  std::span<const std::uint32_t> rows_;
  TableId table_;
};

}  // namespace

Markers::Markers(const File& file, const std::vector<std::uint32_t>& links)
    : file_(file), links_(links), markers_(file.spec().tables.size()), depends_on_(links.size()) {
  for (TableId id = 0; id < markers_.size(); ++id) {
    const spec::Table& table = file.spec().table(id);
    if (table.layout != file.layout_id) continue;
    Marker& marker = markers_[id];
    if (!table.starts_with.empty()) marker.first = to_byte(table.starts_with[0]);
    marker.first_suffices = table.starts_with.size() <= 1 && !table.when;
    if (table.when) {
      for_each_node(*table.when, [&](const spec::Expression& node) {
        if (!node.operands.empty() || node.op == spec::Expression::Op::literal) return;
        const bool linked = node.column.reach == spec::Reach::enclosing;
        (linked ? marker.reads_links : marker.reads_own_row) = true;
        if (linked)
          depends_on_[file.layout_plan().link_of(link_for(file.spec(), node.column))] = true;
      });
    }
    const bool own_prefix = table.starts_with != file.spec().table(table.base).starts_with;
    markers_[table.base].variants_read_own_row |=
        table.is_variant && (marker.reads_own_row || own_prefix);
  }
}

void Markers::start(TypedBatch& typed) {
  typed_ = &typed;
  for (Marker& marker : markers_) marker.by_row.clear();
}

bool Markers::starts_with(std::string_view prefix, const read::Row& row) const {
  const read::Batch& batch = typed_->batch;
  if (batch.text(row).starts_with(prefix)) return true;
  if (!file_.framing.quote || batch.text(row).find(*file_.framing.quote) > prefix.size())
    return false;
  std::string unquoted;
  for (std::uint32_t i = 0; i < row.width && unquoted.size() < prefix.size(); ++i) {
    if (i > 0) unquoted += file_.framing.separator;
    unquoted += batch.field(row, i).substr(0, prefix.size());
  }
  return unquoted.starts_with(prefix);
}

void Markers::evaluate_for_all(TableId table) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < typed_->batch.rows.size(); ++row) {
    if (may_match(table, row)) rows.push_back(row);
  }
  RowsAs inputs(*typed_, rows, table);
  const spec::Values values = evaluate(*file_.spec().table(table).when, inputs, scratch_);
  markers_[table].by_row.resize(typed_->batch.rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    markers_[table].by_row[rows[i]] = values[i].is_true();
}

bool Markers::matches_fully(TableId id, std::uint32_t row) {
  const spec::Table& table = file_.spec().table(id);
  if (!starts_with(table.starts_with, typed_->batch.rows[row])) return false;
  if (!table.when) return true;

  Marker& marker = markers_[id];
  if (!marker.reads_links) {
    if (marker.by_row.empty()) evaluate_for_all(id);
    return marker.by_row[row];
  }
  if (marker.reads_own_row || marker.version != version_) {
    std::ranges::copy(links_, &typed_->links[row * links_.size()]);
    scratch_.forget_text();
    marker.holds = evaluate(*table.when, RowView(*typed_, row, id).lenient(), scratch_).is_true();
    marker.version = version_;
  }
  return marker.holds;
}

TableId Markers::find_variant(TableId base, std::uint32_t row) {
  const auto& variants = file_.spec().table(base).variants;
  const auto found = std::ranges::find_if(variants, [&](TableId id) { return matches(id, row); });
  Marker& marker = markers_[base];
  marker.variant = found != variants.end() ? *found : base;
  if (!marker.variants_read_own_row) marker.variant_version = version_;
  return marker.variant;
}

}  // namespace flatproof::engine
