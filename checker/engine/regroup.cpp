#include "engine/regroup.hpp"

#include <algorithm>

#include "spec/evaluate.hpp"

namespace flatproof::engine {
namespace {

/// The columns that have been dealt so far.
class Dealt : public spec::Scope {
 public:
  Dealt(const spec::Table& table, std::span<const std::string_view> fields,
        const std::vector<FieldRun>& runs)
      : table_(table), fields_(fields), runs_(runs) {}

  [[nodiscard]] spec::Field field(const spec::ColumnRef& ref) const override {
    const FieldRun run = runs_[ref.column];
    return {&table_.columns[ref.column],
            run.count > 0 && run.first < fields_.size() ? fields_[run.first] : ""};
  }
  // The loader lets these expressions read nothing but earlier columns.
  [[nodiscard]] std::uint64_t row_number() const override { return 0; }
  [[nodiscard]] std::uint64_t sequence() const override { return 0; }

 private:
  const spec::Table& table_;
  std::span<const std::string_view> fields_;
  const std::vector<FieldRun>& runs_;
};

}  // namespace

std::vector<FieldRun> deal_fields(const spec::Table& table,
                                  std::span<const std::string_view> fields, std::uint32_t first) {
  thread_local spec::Scratch scratch;
  scratch.forget_text();
  const auto size = to_u32(fields.size());
  std::vector<FieldRun> runs;
  runs.reserve(table.columns.size());
  const Dealt dealt(table, fields, runs);
  for (spec::ColumnId id = 0; id < table.columns.size(); ++id) {
    std::uint32_t count = table.columns[id].takes_rest && size > first ? size - first : 1;
    if (id < table.field_counts.size() && table.field_counts[id]) {
      const spec::Value value = evaluate(*table.field_counts[id], dealt, scratch);
      const Int128 stated = value.known() ? round(value.number(), 0, Rounding::down).units : 0;
      count = stated < 0 ? 0 : static_cast<std::uint32_t>(stated > size ? size + 1 : stated);
    }
    runs.push_back({first, count});
    first += count;
  }
  return runs;
}

std::uint32_t end_of(const std::vector<FieldRun>& runs) {
  return runs.empty() ? 0 : runs.back().first + runs.back().count;
}

std::string join_fields(std::span<const std::string_view> fields, FieldRun run,
                        std::string_view separator) {
  std::string text;
  for (std::size_t i = run.first; i < std::min<std::size_t>(run.first + run.count, fields.size());
       ++i) {
    if (i > run.first) text += separator;
    text += fields[i];
  }
  return text;
}

}  // namespace flatproof::engine
