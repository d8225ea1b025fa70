#include "engine/markers.hpp"

#include <algorithm>

#include "engine/row_view.hpp"

namespace flatproof::engine {
namespace {

/// Every row of a batch, as if it were of one table.
class AllRowsAs : public spec::Inputs {
 public:
  AllRowsAs(const TypedBatch& typed, TableId table) : typed_(typed), table_(table) {}

  [[nodiscard]] std::size_t size() const override { return typed_.batch.rows.size(); }
  void read(const spec::Expression& leaf, std::span<spec::Value> values) override {
    for (std::uint32_t row = 0; row < values.size(); ++row) {
      values[row] = RowView(typed_, row, table_).lenient().read(leaf);
    }
  }

 private:
  const TypedBatch& typed_;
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
  AllRowsAs inputs(*typed_, table);
  const spec::Values values = evaluate(*file_.spec().table(table).when, inputs, scratch_);
  for (std::size_t row = 0; row < inputs.size(); ++row)
    markers_[table].by_row.push_back(values[row].is_true());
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
