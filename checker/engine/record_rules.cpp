// The end of a load: the rules that total a record's rows, wherever in the files those were.
#include <algorithm>

#include "engine/groups.hpp"
#include "engine/inspect.hpp"
#include "engine/records.hpp"

namespace flatproof::engine {
namespace {

constexpr std::uint32_t kBlockSize = 512;

}  // namespace

class Records::One : public spec::Scope {
 public:
  One(const Records& records, std::uint32_t id) : records_(records), id_(id) {}

  [[nodiscard]] spec::Field field(const spec::ColumnRef& ref) const override {
    return records_.shared_value(id_, ref.column);
  }
  [[nodiscard]] std::uint64_t row_number() const override { return records_.number_of(id_) + 1; }
  [[nodiscard]] std::uint64_t sequence() const override { return row_number(); }
  [[nodiscard]] Decimal total(const spec::Aggregate& aggregate) const override {
    return records_.totals_[records_.plan_.record_extent.index_of(aggregate)].get(id_);
  }
  [[nodiscard]] std::string_view extent() const override { return "record"; }

 private:
  const Records& records_;
  std::uint32_t id_;
};

class Records::Block : public spec::Inputs {
 public:
  Block(const Records& records, std::uint32_t first)
      : records_(records),
        first_(first),
        size_(std::min(kBlockSize, records.keys_.size() - first)) {}

  [[nodiscard]] std::size_t size() const override { return size_; }

  void read(const spec::Expression& leaf, std::span<spec::Value> values) override {
    if (!leaf.aggregate) {
      for (std::uint32_t i = 0; i < size_; ++i) values[i] = One(records_, first_ + i).read(leaf);
      return;
    }
    const TotalColumn& totals =
        records_.totals_[records_.plan_.record_extent.index_of(*leaf.aggregate)];
    for (std::uint32_t i = 0; i < size_; ++i) values[i] = spec::Value::of(totals.get(first_ + i));
  }

 private:
  const Records& records_;
  std::uint32_t first_;
  std::uint32_t size_;
};

Datum Records::name_of(std::uint32_t id) const {
  const spec::Record& record = *plan_.spec.record;
  std::string_view rest = keys_.key(id).text();
  Datum name;
  for (const ColumnId& column : record.key) {
    const std::string_view part = rest.substr(0, rest.find(kKeySeparator));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    if (&column != record.key.data()) name += Datum(", ", false);
    name += Datum(part, plan_.spec.table(record.root).columns[column].sensitive);
  }
  return name;
}

void Records::finish(const std::string& file, bool complete) {
  // A record that only a malformed row speaks of may be a piece of another, which would go short.
  if (!unconfirmed_.empty()) recorder_.hold(std::nullopt);
  if (!complete || plan_.record_rules.empty()) return;

  spec::Scratch scratch;
  std::vector<std::pair<std::uint32_t, plan::RuleId>> suspects;
  for (std::uint32_t first = 0; first < keys_.size(); first += kBlockSize) {
    Block block(*this, first);
    suspects.clear();
    for (const plan::RuleId rule : plan_.record_rules) {
      const spec::Values verdicts = evaluate(*plan_.rules[rule].condition, block, scratch);
      for (std::uint32_t i = 0; i < block.size(); ++i) {
        if (verdicts[i].objects()) suspects.emplace_back(first + i, rule);
      }
    }
    std::ranges::sort(suspects);
    for (const auto& suspect : suspects) {
      const std::uint32_t id = suspect.first;
      const plan::Rule& rule = plan_.rules[suspect.second];
      const One record(*this, id);
      if (rule.when() && !fails(rule, record, scratch)) continue;
      recorder_.report(suspect.second, number_of(id), [&](Finding& finding) {
        finding.file = file;
        finding.line = lines_[id];
        finding.row = record.row_number();
        finding.record = name_of(id);
        finding.wording = rule.test->describe(record);
      });
    }
  }
}

}  // namespace flatproof::engine
