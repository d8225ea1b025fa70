#include "engine/columns.hpp"

#include <algorithm>
#include <utility>

#include "value/text.hpp"

namespace flatproof::engine {

using Op = spec::Expression::Op;
using spec::Value;

void RowInputs::read(const spec::Expression& leaf, std::span<Value> values) {
  const bool is_linked = leaf.op == Op::column && leaf.column.reach == spec::Reach::enclosing &&
                         typed_.host == nullptr;
  if (!is_linked) {
    for (std::size_t i = 0; i < rows_.size(); ++i) values[i] = RowView(typed_, rows_[i]).read(leaf);
    return;
  }
  // Long runs of rows share the row that encloses them.
  const File& file = *typed_.file;
  const std::uint32_t* links =
      &typed_.links[file.layout_plan().link_of(link_for(file.spec(), leaf.column))];
  const std::size_t stride = typed_.link_count();
  for (std::size_t i = 0; i < rows_.size();) {
    const std::uint32_t link = links[rows_[i] * stride];
    const Value value = RowView(typed_, rows_[i]).read(leaf);
    for (; i < rows_.size() && links[rows_[i] * stride] == link; ++i) values[i] = value;
  }
}

void Columns::reset(const TypedBatch& typed, TableId table, spec::Scratch& scratch) {
  typed_ = &typed;
  table_ = table;
  scratch_ = &scratch;
  rows_ = typed.rows_of[table];
  malformed_.clear();
  if (rows_.empty()) return;

  if (std::ranges::find(typed.sound, 0) != typed.sound.end()) {
    sound_.clear();
    for (const std::uint32_t row : rows_) {
      if (typed.sound[row] != 0) {
        sound_.push_back(row);
      } else {
        malformed_.push_back(row);
      }
    }
    rows_ = sound_;
  }
  const spec::Table& described = typed.file->spec().table(table);
  if (typed.file->is_fixed(described)) {
    row_set_.assign_fixed(typed.batch, rows_, described.row_length);
  } else {
    row_set_.assign_delimited(typed.batch, rows_);
  }
  revisited_.resize(described.columns.size());
  for (Cut& each : revisited_) each.column = kNone;
  passing_.column = kNone;
}

Columns::Cut& Columns::cut(ColumnId id) {
  const File& file = *typed_->file;
  Cut& cut = !spec::is_derived(id) && file.plan.tables[table_].revisited[id] && !rows_.empty()
                 ? revisited_[id]
                 : passing_;
  if (std::exchange(cut.column, id) == id && !rows_.empty()) return cut;

  const spec::Table& table = file.spec().table(table_);
  const spec::Column& column = table.column(id);
  cut.format.reset();
  cut.cells.resize(rows_.size());
  if (column.absent || rows_.empty()) {
    cut.cells.clear();
  } else if (spec::is_derived(id)) {
    cut.cells.clear();
    for (const std::uint32_t row : rows_) {
      const std::string_view text = RowView(*typed_, row).own_field(id).text;
      if (!is_blank(text)) cut.cells.push_back({text.data(), to_u32(text.size()), row});
    }
  } else if (file.is_fixed(table)) {
    cut.cells.resize(read::cut_span(row_set_, column.span, column.padding, cut.cells.data()));
  } else {
    cut.cells.resize(read::cut_field(row_set_, file.field_index(table, id), cut.cells.data()));
  }
  return cut;
}

std::span<const Cell> Columns::filled(ColumnId column) { return cut(column).cells; }

std::span<const Decimal> Columns::numbers(ColumnId column, const NumberFormat& format) {
  Cut& found = cut(column);
  if (found.format != format) {
    found.format = format;
    found.numbers.resize(found.cells.size());
    parse_numbers(found.cells, format, found.numbers.data());
  }
  return found.numbers;
}

void Columns::find_misses(ColumnId column, checks::RowList& misses) {
  const DerivedRows& found =
      typed_->derived[typed_->file->spec().table(table_).derived_column(column).derivation];
  std::ranges::copy_if(rows_, std::back_inserter(misses),
                       [&](std::uint32_t row) { return found.entries[row] == spec::kMiss; });
}

spec::Values Columns::evaluate(const spec::Expression& expression) {
  return spec::evaluate(expression, *this, *scratch_);
}

bool Columns::is_of_this_table(const spec::Expression& leaf) const {
  // Cells cannot tell a derived field that is blank from one that is not known.
  return leaf.op == Op::column && !spec::is_derived(leaf.column.column) &&
         (leaf.column.table == table_ || !typed_->file->spec().table(leaf.column.table).is_variant);
}

void Columns::read(const spec::Expression& leaf, std::span<Value> values) {
  if (is_of_this_table(leaf)) {
    if (leaf.column.reach == spec::Reach::own) return read_own(leaf, values);
    if (leaf.column.reach == spec::Reach::previous && typed_->host == nullptr)
      return read_previous(leaf, values);
  }
  RowInputs(*typed_, rows_).read(leaf, values);
}

/// Arithmetic on a code of one or two bytes has few answers, so each is worked out once a batch.
bool Columns::shortcut(const spec::Expression& node, std::span<Value> values) {
  constexpr std::size_t kFewestRows = 256;
  if (rows_.size() < kFewestRows || node.type == spec::Type::text) return false;
  const spec::Expression* code = sole_input(node);
  if (code == nullptr || node.operands[0].operands.empty() || !is_of_this_table(*code) ||
      code->column.reach != spec::Reach::own)
    return false;
  const auto cells = filled(code->column.column);
  if (cells.size() != rows_.size() || cells[0].size > 2) return false;

  std::array<std::uint32_t, 256> keys{};
  std::array<Value, 256> answers;
  spec::Scratch scratch;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Cell& cell = cells[i];
    if (cell.size > 2) return false;
    const std::uint32_t first = to_byte(cell.data[0]);
    const std::uint32_t last = to_byte(cell.text().back());
    const std::uint32_t key = cell.size << 16U | first << 8U | last;
    const std::size_t slot = (first * 10 + last) % keys.size();
    if (keys[slot] != key) [[unlikely]] {
      keys[slot] = key;
      answers[slot] = spec::evaluate(node, RowView(*typed_, cell.row), scratch);
    }
    values[i] = answers[slot];
  }
  return true;
}

void Columns::read_own(const spec::Expression& leaf, std::span<Value> values) {
  const ColumnId id = leaf.column.column;
  const spec::Column& column = typed_->file->spec().table(table_).column(id);
  const auto cells = filled(id);
  const auto spread = [&](auto value_of_cell) {
    if (cells.size() == rows_.size()) {
      for (std::size_t i = 0; i < cells.size(); ++i) values[i] = value_of_cell(i);
      return;
    }
    std::ranges::fill(values, Value::blank(leaf.type));
    for (std::size_t i = 0, at = 0; i < cells.size(); ++i) {
      while (rows_[at] != cells[i].row) ++at;
      values[at] = value_of_cell(i);
    }
  };
  if (leaf.checked_as == spec::Type::number) {
    spread([&, parsed = numbers(id, column.number)](std::size_t i) {
      return parsed[i].state == Decimal::State::unknown ? Value::of(parsed[i])
                                                        : Value::of_text(cells[i].text());
    });
  } else if (leaf.checked_as != spec::Type::text) {
    spread([&](std::size_t i) { return RowView(*typed_, cells[i].row).read(leaf); });
  } else if (leaf.type == spec::Type::text) {
    spread([&](std::size_t i) { return Value::of_text(cells[i].text()); });
  } else if (leaf.type == spec::Type::number) {
    spread([parsed = numbers(id, column.number)](std::size_t i) { return Value::of(parsed[i]); });
  } else if (leaf.type == spec::Type::date && column.date) {
    spread([&](std::size_t i) {
      const Moment moment = column.date->parse_cell(cells[i]);
      return moment != kNoMoment ? Value::of_integer(moment) : Value::none(Value::State::unknown);
    });
  } else {
    spread([&](std::size_t i) { return spec::value_of({&column, cells[i].text()}, leaf.type); });
  }
}

/// The previous row is nearly always the one before it here, whose value is at hand.
void Columns::read_previous(const spec::Expression& leaf, std::span<Value> values) {
  read_own(leaf, values);
  const File& file = *typed_->file;
  const std::uint32_t* links =
      &typed_->links[file.layout_plan().link_of(link_for(file.spec(), leaf.column))];
  const std::size_t stride = typed_->link_count();
  for (std::size_t i = rows_.size(); i-- > 0;) {
    const std::uint32_t link = links[rows_[i] * stride];
    const bool adjacent = i > 0 && link == rows_[i - 1] + TypedBatch::kFirstRow;
    values[i] = adjacent ? values[i - 1] : RowView(*typed_, rows_[i]).read(leaf);
  }
}

}  // namespace flatproof::engine
