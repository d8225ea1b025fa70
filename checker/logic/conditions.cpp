#include "logic/conditions.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "logic/spellings.hpp"
#include "pattern/algebra.hpp"
#include "pattern/pattern.hpp"
#include "spec/evaluate.hpp"
#include "spec/functions.hpp"
#include "value/text.hpp"

namespace flatproof::logic {
namespace {

using spec::Expression;
using spec::Type;
using Op = Expression::Op;

/// That a value is not known, and why. At most one holds.
struct Doubts {
  Claim unknown;
  Claim blank;
  Claim failed;
};

bool is_call(const Expression& node, std::string_view name) {
  return node.function != nullptr && node.function->name == name;
}

unsigned reversed(unsigned outcomes) {
  return (outcomes & Expression::kEqual) | (outcomes & Expression::kLess) << 2U | outcomes >> 2U;
}

class Translator {
 public:
  explicit Translator(Meaning& row) : row_(row), claims_(row.claims()) {}

  Claim is_known(const Expression& node) {
    const auto [unknown, blank, failed] = doubts(node);
    return claims_.negation(claims_.any({unknown, blank, failed}));
  }

  Claim is(bool wanted, const Expression& node) {
    if (node.op == Op::all || node.op == Op::any) {
      std::vector<Claim> parts;
      parts.reserve(node.operands.size());
      for (const Expression& operand : node.operands) parts.push_back(is(wanted, operand));
      return (node.op == Op::all) == wanted ? claims_.all(parts) : claims_.any(parts);
    }
    if (is_call(node, "not")) return is(!wanted, node.operands[0]);
    const Claim value = truth(node);
    return claims_.all({wanted ? value : claims_.negation(value), is_known(node)});
  }

  Doubts doubts(const Expression& node) {
    if (const auto known = doubts_.find(&node); known != doubts_.end()) return known->second;
    return doubts_[&node] = find_doubts(node);
  }

 private:
  [[nodiscard]] Doubts none() const { return {claims_.no(), claims_.no(), claims_.no()}; }

  Doubts only_if(Claim condition, const Doubts& doubts) {
    return {claims_.all({condition, doubts.unknown}), claims_.all({condition, doubts.blank}),
            claims_.all({condition, doubts.failed})};
  }

  Doubts worst(const std::vector<Doubts>& each) {
    const auto any_has = [&](Claim Doubts::* doubt) {
      std::vector<Claim> parts;
      parts.reserve(each.size());
      for (const Doubts& one : each) parts.push_back(one.*doubt);
      return claims_.any(parts);
    };
    const Claim unknown = any_has(&Doubts::unknown);
    const Claim blank = any_has(&Doubts::blank);
    return {
        unknown, claims_.all({blank, claims_.negation(unknown)}),
        claims_.all({any_has(&Doubts::failed), claims_.negation(claims_.any({unknown, blank}))})};
  }

  Doubts find_doubts(const Expression& node) {
    if (const auto value = spec::constant_value(node, scratch_))
      return {claims_.no(), claims_.truth(value->state() == spec::Value::State::blank),
              claims_.truth(value->failed())};
    if (node.op == Op::column) return doubts_of_field(node);
    if (node.aggregate && (node.aggregate->value || node.aggregate->where))
      return {claims_.no(), claims_.no(), claims_.unknown("fails " + row_.name_of(node))};
    if (node.op == Op::choose || node.op == Op::coalesce) return doubts_of_choice(node);

    std::vector<Doubts> each;
    each.reserve(node.operands.size());
    for (const Expression& operand : node.operands) each.push_back(doubts(operand));
    if (node.op == Op::is_blank) each[0].blank = claims_.no();
    if (node.function != nullptr && !node.function->is_total) {
      const Claim are_known = [&] {
        std::vector<Claim> parts;
        parts.reserve(node.operands.size());
        for (const Expression& operand : node.operands) parts.push_back(is_known(operand));
        return claims_.all(parts);
      }();
      const Claim gives_blank =
          node.operands[0].type == Type::text ? is_blank(node.operands[0]) : claims_.no();
      // Spaces are blank to some of these functions, and wrong to others.
      const Claim is_blank_result =
          claims_.all({gives_blank, claims_.unknown("blank " + row_.name_of(node))});
      each.push_back(only_if(are_known, {claims_.no(), is_blank_result,
                                         claims_.unknown("fails " + row_.name_of(node))}));
    }
    if (node.op == Op::all || node.op == Op::any)
      return only_if(claims_.negation(is(node.op == Op::any, node)), worst(each));
    return node.op == Op::is_in ? only_if(claims_.negation(truth(node)), worst(each)) : worst(each);
  }

  Doubts doubts_of_choice(const Expression& node) {
    const Claim first = takes_first(node);
    const std::size_t skipped = node.op == Op::choose ? 1 : 0;
    const Doubts chosen =
        worst({only_if(first, doubts(node.operands[skipped])),
               only_if(claims_.negation(first), doubts(node.operands[skipped + 1]))});
    if (node.op == Op::coalesce) return chosen;
    const Doubts condition = doubts(node.operands[0]);
    const Claim is_decided = claims_.negation(claims_.any({condition.unknown, condition.failed}));
    return worst(
        {{condition.unknown, claims_.no(), condition.failed}, only_if(is_decided, chosen)});
  }

  Claim takes_first(const Expression& choice) {
    const Expression& first = choice.operands[0];
    if (choice.op == Op::choose) return is(true, first);
    const Claim is_empty =
        first.type == Type::text ? claims_.all({is_known(first), is_blank(first)}) : claims_.no();
    return claims_.negation(claims_.any({doubts(first).blank, is_empty}));
  }

  /// Whether the field is read by one format, whichever variant its row is.
  [[nodiscard]] bool has_one_spelling(const spec::ColumnRef& ref) const {
    const spec::Spec& spec = row_.spec();
    return ref.reach == spec::Reach::own || spec::is_derived(ref.column) ||
           std::ranges::all_of(
               spec.table(spec.table(ref.table).base).variants, [&](spec::TableId id) {
                 const auto& columns = spec.table(id).columns;
                 return ref.column >= columns.size() ||
                        spelling_of(columns[ref.column]) == spelling_of(row_.column_of(ref));
               });
  }

  [[nodiscard]] bool is_plain_field(const Expression& node) const {
    return node.op == Op::column && has_one_spelling(node.column);
  }

  Doubts doubts_of_field(const Expression& node) {
    const Type type = node.type == Type::text ? node.checked_as : node.type;
    if (type == Type::text) return none();
    const Variable text = row_.variable(node.column);
    const spec::Column& column = row_.column_of(node.column);
    Claim is_valid = claims_.unknown("valid " + row_.name_of(node));
    if (is_plain_field(node)) {
      is_valid = type == Type::date
                     ? is_date(claims_, text, column.date)
                     : claims_.matches(text, type == Type::number ? number_pattern(column.number)
                                                                  : kBooleanPattern);
    }
    Doubts found{claims_.all({claims_.length(text, {1}), claims_.negation(is_valid)}), claims_.no(),
                 claims_.no()};
    if (node.type != Type::text) found.blank = claims_.length(text, {0, 0});
    if (node.type == Type::number) {
      // No shorter number overflows, and every one with so many digits before its point does.
      const Claim surely = claims_.matches(text, R"([+-]?[1-9]\d{39}.*)");
      found.failed =
          claims_.all({claims_.any({surely, claims_.unknown("overflows " + row_.name_of(node))}),
                       is_valid, claims_.length(text, {Decimal::kMaxScale + 1})});
    }
    return found;
  }

  /// Whether a condition is true, if it is known.
  Claim truth(const Expression& node) {
    if (const auto known = truths_.find(&node); known != truths_.end()) return known->second;
    return truths_[&node] = find_truth(node);
  }

  Claim find_truth(const Expression& node) {
    if (const auto value = spec::constant_value(node, scratch_))
      return claims_.truth(value->is_true());
    const auto& operands = node.operands;
    switch (node.op) {
      case Op::column:
        return claims_.matches(row_.variable(node.column), kTruePattern);
      case Op::compare:
        return compares(operands[0], node.outcomes, operands[1]);
      case Op::is_in:
        return is_among(operands[0], std::span(operands).subspan(1));
      case Op::is_blank:
        return claims_.any({doubts(operands[0]).blank,
                            operands[0].type == Type::text ? is_blank(operands[0]) : claims_.no()});
      case Op::matches:
        return matches(operands[0], node.pattern->source());
      case Op::choose:
      case Op::coalesce:
        return of_chosen(node, [&](const Expression& chosen) { return truth(chosen); });
      case Op::call:
        if (!is_call(node, "not")) return finds_text(node);
        [[fallthrough]];
      default:
        return is(true, node);
    }
  }

  Claim of_chosen(const Expression& choice,
                  const std::function<Claim(const Expression&)>& claim_of) {
    const auto options = std::span(choice.operands).last(2);
    return claims_.choice(takes_first(choice), claim_of(options[0]), claim_of(options[1]));
  }

  Claim finds_text(const Expression& node) {
    const auto wanted = spec::constant_value(node.operands[1], scratch_);
    if (!wanted || !wanted->known()) return claims_.unknown(row_.name_of(node));
    return matches(
        node.operands[0],
        fmt::format("(?s){}{}{}", is_call(node, "starts_with") ? "" : ".*",
                    pattern::quoted(wanted->text()), is_call(node, "ends_with") ? "" : ".*"));
  }

  /// Unlike other truths, this one is false where it is not known.
  Claim is_among(const Expression& subject, std::span<const Expression> options) {
    Names texts;
    std::vector<Claim> parts;
    for (const Expression& option : options) {
      if (option.op == Op::literal && option.type == Type::text) {
        texts.push_back(option.text);
      } else {
        parts.push_back(
            claims_.all({compares(subject, Expression::kEqual, option), is_known(option)}));
      }
    }
    std::ranges::sort(texts);
    if (!texts.empty()) parts.push_back(is_in(subject, claims_.languages.listing(texts), {}));
    return claims_.all({claims_.any(parts), is_known(subject)});
  }

  Claim is_blank(const Expression& text) {
    return text.op == Op::column ? claims_.length(row_.variable(text.column), {0, 0})
                                 : matches(text, fmt::format("[{}]*", kSpaces));
  }

  Claim matches(const Expression& text, const std::string& source) {
    return is_in(text, claims_.languages.matching(source), source);
  }

  std::optional<std::uint32_t> small_count(const Expression& node) {
    const auto value = spec::constant_value(node, scratch_);
    const bool is_small = value && value->known() && value->number().scale == 0 &&
                          value->number().units >= 0 && value->number().units < 1000;
    return is_small ? std::optional(static_cast<std::uint32_t>(value->number().units))
                    : std::nullopt;
  }

  Claim is_in(const Expression& text, Language language, const std::string& name) {
    if (text.op == Op::column) return claims_.in(row_.variable(text.column), language, name);
    if (text.op == Op::choose || text.op == Op::coalesce)
      return of_chosen(text,
                       [&](const Expression& chosen) { return is_in(chosen, language, name); });
    if (language != nullptr && text.op == Op::literal)
      return claims_.truth(language->matches(text.text));
    if (language != nullptr && (is_call(text, "left") || is_call(text, "part"))) {
      const auto first = is_call(text, "left") ? 1 : small_count(text.operands[1]);
      const auto last = small_count(text.operands.back());
      if (first && last) {
        const std::string outer = fmt::format("part {} {} {}", *first, *last, fmt::ptr(language));
        const auto make = [&] { return with_part(*language, std::max(*first, 1U) - 1, *last); };
        return is_in(text.operands[0], claims_.languages.named(outer, make), outer);
      }
    }
    return claims_.in(stand_in(row_.name_of(text), "(?s).*"), language, name);
  }

  /// A variable for a value that we cannot trace back to its fields.
  Variable stand_in(const std::string& name, const std::string& universe) {
    return claims_.variable(name, claims_.languages.matching(universe));
  }

  Claim compares(const Expression& left, unsigned outcomes, const Expression& right) {
    for (const Expression* side : {&left, &right}) {
      if (side->op != Op::choose && side->op != Op::coalesce) continue;
      return of_chosen(*side, [&](const Expression& chosen) {
        return side == &left ? compares(chosen, outcomes, right) : compares(left, outcomes, chosen);
      });
    }
    if (left.type == Type::boolean) return compares_truths(truth(left), outcomes, truth(right));
    if (const auto bound = spec::constant_value(right, scratch_); bound && bound->known()) {
      if (left.type == Type::text)
        return matches(left, text_order_pattern(outcomes, bound->text()));
      return compares(left, outcomes, bound->number());
    }
    if (const auto bound = spec::constant_value(left, scratch_); bound && bound->known())
      return compares(right, reversed(outcomes), left);

    std::array names{row_.name_of(left), row_.name_of(right)};
    if (names[0] == names[1]) return claims_.truth((outcomes & Expression::kEqual) != 0);
    // Totals that change sides, such as debit and credit, must never pass for no change.
    if (names[1] < names[0] && !(has_aggregate(left) && has_aggregate(right))) {
      std::swap(names[0], names[1]);
      outcomes = reversed(outcomes);
    }
    return claims_.matches(stand_in(names[0] + " against " + names[1], "[<=>]"),
                           text_order_pattern(outcomes, "="));
  }

  Claim compares_truths(Claim left, unsigned outcomes, Claim right) {
    const auto wants = [&](unsigned outcome) { return claims_.truth((outcomes & outcome) != 0); };
    return claims_.choice(
        left, claims_.choice(right, wants(Expression::kEqual), wants(Expression::kGreater)),
        claims_.choice(right, wants(Expression::kLess), wants(Expression::kEqual)));
  }

  Claim compares(const Expression& node, unsigned outcomes, const Decimal& bound) {
    if (const auto value = spec::constant_value(node, scratch_); value && value->known()) {
      const unsigned not_less =
          value->number() == bound ? Expression::kEqual : Expression::kGreater;
      return claims_.truth((outcomes & (value->number() < bound ? Expression::kLess : not_less)) !=
                           0);
    }
    if (is_plain_field(node)) {
      const spec::Column& column = row_.column_of(node.column);
      const Variable text = row_.variable(node.column);
      if (node.type == Type::number)
        return number_compares(claims_, text, column.number, outcomes, bound);
      if (column.date)
        return date_compares(claims_, text, *column.date, outcomes,
                             static_cast<Moment>(bound.units));
    }
    if (is_call(node, "length") && node.operands[0].op == Op::column && bound.scale == 0 &&
        bound.units >= 0 && bound.units < spec::kLongestRow) {
      return has_length(row_.variable(node.operands[0].column), outcomes,
                        static_cast<std::uint32_t>(bound.units));
    }
    const bool counts = node.op == Op::row_number || node.op == Op::sequence ||
                        is_call(node, "length") || (node.aggregate && !node.aggregate->value);
    return number_compares(claims_,
                           stand_in(row_.name_of(node), counts ? R"(\d+)" : R"(-?\d+(?:\.\d+)?)"),
                           {}, outcomes, bound);
  }

  Claim has_length(Variable text, unsigned outcomes, std::uint32_t bound) {
    const auto part = [&](unsigned outcome, Lengths lengths) {
      return (outcomes & outcome) != 0 ? claims_.length(text, lengths) : claims_.no();
    };
    return claims_.any({bound > 0 ? part(Expression::kLess, {0, bound - 1}) : claims_.no(),
                        part(Expression::kEqual, {bound, bound}),
                        part(Expression::kGreater, {bound + 1})});
  }

  Meaning& row_;
  Claims& claims_;
  spec::Scratch scratch_;
  std::map<const Expression*, Doubts> doubts_;
  std::map<const Expression*, Claim> truths_;
};

}  // namespace

Claim is_true(Meaning& row, const Expression& condition) {
  return Translator(row).is(true, condition);
}

Claim passes(Meaning& row, const Expression& condition) {
  Translator translator(row);
  const Doubts doubts = translator.doubts(condition);
  return row.claims().any({translator.is(true, condition), doubts.blank, doubts.unknown});
}

Claim applies(Meaning& row, const Expression& condition) {
  Translator translator(row);
  return row.claims().any({translator.is(true, condition), translator.doubts(condition).failed});
}

Claim fails(Meaning& row, const Expression& expression) {
  return Translator(row).doubts(expression).failed;
}

}  // namespace flatproof::logic
