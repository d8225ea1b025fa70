#include "engine/row_view.hpp"

#include <algorithm>

namespace flatproof::engine {

plan::Link link_for(const spec::Spec& spec, const spec::ColumnRef& ref) {
  return {spec.placed(ref.table), ref.reach == spec::Reach::previous ? plan::Link::Kind::previous
                                                                     : plan::Link::Kind::enclosing};
}

RowView RowView::lenient() const {
  RowView view = *this;
  view.lenient_ = true;
  return view;
}

RowView RowView::outermost() const {
  return typed_->host != nullptr ? RowView(*typed_->host, typed_->host_rows[row_]) : *this;
}

Role RowView::role() const {
  const RowView outer = outermost();
  if (!outer.has_table()) return Role::control;
  return file().layout().structure.states[outer.typed_->states[outer.row_]].role;
}

std::uint64_t RowView::row_in_table() const {
  return typed_->rows_before_of[table_] + count_up_to(typed_->rows_of[table_], row_);
}

std::uint64_t RowView::records_so_far() const {
  const RowView outer = outermost();
  return outer.typed_->records_before + count_up_to(outer.typed_->roots, outer.row_);
}

spec::Field RowView::own_field(ColumnId id) const {
  const spec::Table& own = table();
  const spec::Column& column = own.column(id);
  if (!lenient_ && !sound()) return {&column, {}, false};
  if (column.absent) return {&column, {}};
  if (spec::is_derived(id)) [[unlikely]] {
    const spec::DerivedColumn& derived = own.derived_column(id);
    const DerivedRows& rows = typed_->derived[derived.derivation];
    return field_of(file().spec().derivations[derived.derivation], derived, rows.entries[row_],
                    rows.texts);
  }
  return {&column, FieldTexts(*this)[id]};
}

std::uint32_t RowView::link(plan::Link link) const {
  return typed_->links[row_ * typed_->link_count() + file().layout_plan().link_of(link)];
}

std::optional<RowView> RowView::follow(const spec::ColumnRef& ref) const {
  if (ref.reach == spec::Reach::own) return *this;
  const spec::Spec& spec = file().spec();
  if (typed_->host != nullptr) {
    if (ref.reach == spec::Reach::previous) {
      return sequence() > 1 ? std::optional(RowView(*typed_, row_ - 1)) : std::nullopt;
    }
    return spec.shares_rows(ref.table, table().host) ? outermost() : outermost().follow(ref);
  }
  const plan::Link wanted = link_for(spec, ref);
  const std::uint32_t value = link(wanted);
  if (value < TypedBatch::kCarried) return std::nullopt;
  RowView found = value == TypedBatch::kCarried
                      ? RowView(*typed_->carried[file().layout_plan().link_of(wanted)], 0)
                      : RowView(*typed_, value - TypedBatch::kFirstRow);
  found.lenient_ = lenient_;
  return found;
}

spec::Field RowView::field(const spec::ColumnRef& ref) const {
  const spec::Table& named = file().spec().table(ref.table);
  const auto source = follow(ref);
  if (!source && typed_->host == nullptr &&
      link(link_for(file().spec(), ref)) == TypedBatch::kLostRow) {
    return {&named.column(ref.column), {}, false};
  }
  // A variant's own columns are blank in the rows of its base and of other variants.
  if (!source || (named.is_variant && source->table_ != ref.table))
    return {&named.column(ref.column), {}};
  return source->own_field(ref.column);
}

std::uint64_t RowView::row_number() const {
  const RowView outer = outermost();
  return outer.typed_->rows_before + outer.row_ + 1;
}

std::uint64_t RowView::sequence() const {
  if (typed_->host == nullptr)
    return std::uint64_t{link({table().base, plan::Link::Kind::sequence})} + 1;
  const auto& hosts = typed_->host_rows;
  return row_ + 1 - (std::ranges::lower_bound(hosts, hosts[row_]) - hosts.begin());
}

}  // namespace flatproof::engine
