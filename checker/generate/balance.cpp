#include "generate/balance.hpp"

#include <algorithm>

#include "generate/nudge.hpp"

namespace flatproof::generate {
namespace {

/// A field that a sum reads.
struct Amount {
  PlacedRow* placed;
  std::uint32_t inner;
  ColumnId column;

  [[nodiscard]] write::Row& row() const {
    return inner == kNone ? placed->row : placed->row.inner[inner];
  }
};

class Balancer {
 public:
  Balancer(Workshop& workshop, compose::Assembler& assembler, const Imbalance& imbalance,
           Random& random)
      : workshop_(workshop),
        plan_(workshop.plan),
        assembler_(assembler),
        imbalance_(imbalance),
        random_(random) {}

  bool run() {
    constexpr int kMostHalvings = 24;
    if (auto change = imbalance_.rule.source->expected ? std::nullopt
                                                       : nudge(imbalance_.rule, scope(), random_)) {
      if (try_text({&imbalance_.subject, kNone, change->column}, change->text, true)) return true;
    }
    for (const spec::Expression* comparison : comparisons_in(imbalance_.rule)) {
      const std::vector<Amount> amounts = amounts_in(*comparison);
      // Where no one amount can make up the gap, smaller ones may leave a gap that one can.
      for (int halvings = 0; halvings < kMostHalvings && !amounts.empty(); ++halvings) {
        if (holds() || close_gap(*comparison, amounts)) return true;
        if (!halve(amounts)) break;
      }
    }
    return holds();
  }

 private:
  [[nodiscard]] compose::RowScope scope() const {
    return {plan_, imbalance_.subject, kNone, &imbalance_.totals()};
  }
  [[nodiscard]] bool holds() const { return !compose::fails(imbalance_.rule, scope()); }

  [[nodiscard]] const spec::Column& column_of(const Amount& amount) const {
    return plan_.spec.table(amount.row().table).columns[amount.column];
  }

  [[nodiscard]] std::optional<Decimal> value_of(const Amount& amount) const {
    const Decimal value =
        parse_number(amount.row().fields[amount.column], column_of(amount).number);
    return value.exact() ? std::optional(value) : std::nullopt;
  }

  /// The last first.
  [[nodiscard]] std::vector<Amount> amounts_in(const spec::Expression& comparison) const {
    std::vector<Amount> amounts;
    for_each_node(comparison, [&](const spec::Expression& node) {
      const spec::ColumnRef* summed = summed_column(node);
      if (summed == nullptr) return;
      for (PlacedRow* placed : imbalance_.rows) {
        // The row itself is `kNone`, after which its inner rows come from 0.
        for (auto inner = kNone; inner != placed->row.inner.size(); ++inner) {
          const Amount amount{placed, inner, summed->column};
          if (plan_.spec.table(amount.row().table).base == plan_.spec.table(summed->table).base)
            amounts.push_back(amount);
        }
      }
    });
    std::ranges::stable_sort(amounts, std::greater(),
                             [](const Amount& each) { return each.placed->number; });
    return amounts;
  }

  /// False if none can be made smaller.
  bool halve(const std::vector<Amount>& amounts) {
    bool any = false;
    for (const Amount& amount : amounts) {
      const auto now = value_of(amount);
      if (!now) continue;
      const Decimal half = round(*now / Decimal::of(2), now->scale, Rounding::up);
      any |= half != *now && try_value(amount, half, false);
    }
    return any;
  }

  bool close_gap(const spec::Expression& comparison, const std::vector<Amount>& amounts) {
    constexpr std::size_t kMostTried = 16;
    const std::optional<Decimal> gap = gap_to_turn(comparison, scope(), random_);
    if (!gap) return false;
    // Growing an amount keeps it positive, so that is tried first.
    for (const Decimal& change : {abs(*gap), -abs(*gap)}) {
      for (const Amount& amount : std::span(amounts).first(std::min(amounts.size(), kMostTried))) {
        const auto now = value_of(amount);
        const bool turns_negative = now && now->units >= 0 && (*now + change).units < 0;
        if (now && (!turns_negative || random_.one_in(32)) &&
            try_value(amount, *now + change, true))
          return true;
      }
    }
    return false;
  }

  bool try_value(const Amount& amount, const Decimal& value, bool must_settle) {
    const auto text = write::spell(spec::Value::of(value), spec::Type::number, column_of(amount));
    return value.exact() && text && try_text(amount, *text, must_settle);
  }

  /// Keeps the change only if the row's own rules still hold.
  bool try_text(const Amount& amount, const std::string& text, bool must_settle) {
    RowMaker& maker = workshop_.maker(amount.row().table);
    if (!maker.source(amount.column).allows(text)) return false;
    const write::Row before = amount.placed->row;
    assembler_.edit(*amount.placed, [&] {
      amount.row().fields[amount.column] = text;
      assembler_.compute(*amount.placed, amount.inner);
      write::fill_json_cells(plan_.spec, amount.placed->row);
    });
    if (maker.failing({plan_, *amount.placed, amount.inner}, false) == nullptr &&
        (!must_settle || holds()))
      return true;
    assembler_.edit(*amount.placed, [&] { amount.placed->row = before; });
    return false;
  }

  Workshop& workshop_;
  const plan::Plan& plan_;
  compose::Assembler& assembler_;
  const Imbalance& imbalance_;
  Random& random_;
};

}  // namespace

bool balance(Workshop& workshop, compose::Assembler& assembler, const Imbalance& imbalance,
             Random& random) {
  return Balancer(workshop, assembler, imbalance, random).run();
}

}  // namespace flatproof::generate
