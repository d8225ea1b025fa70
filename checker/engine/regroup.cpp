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
  const auto size = to_u32(fields.size());
  std::vector<FieldRun> runs;
  runs.reserve(table.columns.size());
  const Dealt dealt(table, fields, runs);
  for (spec::ColumnId id = 0; id < table.columns.size(); ++id) {
    std::uint32_t count = field_count(table, id, dealt, size + 1);
    if (table.columns[id].takes_rest && count == 1 && size > first) count = size - first;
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
