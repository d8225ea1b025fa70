#include "fuzz/mutants.hpp"

#include <fmt/format.h>

#include "checks/registry.hpp"
#include "pattern/ranges.hpp"
#include "spec/tokens.hpp"
#include "value/text.hpp"

namespace flatproof::fuzz {
namespace {

using spec::Node;
using spec::Rule;

/// A weaker rule, and what to call the change.
using Weakening = std::pair<std::string, std::function<void(Rule&)>>;

Weakening with_parameter(std::string change, const Node& parameter, const std::string& check = {}) {
  return {std::move(change), [parameter, check](Rule& rule) {
            rule.parameter = parameter;
            if (!check.empty()) rule.check.scalar = check;
          }};
}

Node plus(Node number, int step) {
  number.scalar = to_string(number.decimal() + Decimal::of(step));
  return number;
}

/// Each `<` and `>` lets the bound itself through, and each inclusive bound moves out by one.
void add_looser_bounds(const Node& source, std::vector<Weakening>& all) {
  const auto replace = [&](std::size_t start, std::size_t end, const std::string& text) {
    Node changed = source;
    changed.scalar.replace(start, end - start, text);
    all.push_back(with_parameter(fmt::format("becomes `{}`", changed.scalar), changed));
  };
  spec::Tokens tokens(source);
  const auto move_bound = [&](std::size_t ahead, int step) {
    const bool is_negative = tokens.at("-", ahead);
    const spec::Token& bound = tokens.peek(ahead + (is_negative ? 1 : 0));
    if (bound.kind == spec::Token::Kind::number) {
      const std::size_t start = tokens.peek(ahead).offset;
      const Decimal size = parse_number(bound.text);
      replace(start, bound.offset + bound.text.size(),
              to_string((is_negative ? -size : size) + Decimal::of(step)));
    } else if (const auto day = DateFormat().parse(bound.text);
               day && bound.kind == spec::Token::Kind::text) {
      replace(bound.offset + 1, bound.offset + 1 + bound.text.size(),
              DateFormat().spell(*day + step * kSecondsPerDay));
    }
  };
  const auto outwards_at = [&](std::size_t ahead) {
    return static_cast<int>(tokens.at("<=", ahead)) - static_cast<int>(tokens.at(">=", ahead));
  };
  for (bool starts_clause = true; tokens.peek().kind != spec::Token::Kind::end; tokens.next()) {
    const spec::Token& token = tokens.peek();
    if (tokens.at("<") || tokens.at(">")) replace(token.offset, token.offset + 1, token.text + "=");
    if (const int step = outwards_at(0); step != 0) move_bound(1, step);
    if (const int step = outwards_at(tokens.at("-") ? 2 : 1); step != 0 && starts_clause)
      move_bound(0, -step);
    starts_clause = tokens.at("and") || tokens.at("or") || tokens.at("(") || tokens.at(",");
  }
}

/// What a list is most likely to be loosened to by mistake: other letter cases, or other digits.
Weakening wider_list(const Node& list) {
  Names options;
  bool has_letters = false;
  for (const Node& entry : list.list()) {
    const bool is_number = parse_number(entry.scalar, {.whole = true, .sign = Sign::none}).exact();
    has_letters |= !is_number;
    options.push_back(is_number ? fmt::format(R"(\d{{{}}})", entry.scalar.size())
                                : pattern::quoted(entry.scalar));
  }
  return with_parameter(has_letters ? "takes its entries in any letter case"
                                    : "takes any number as long as its entries",
                        Node::of_text(fmt::format("(?i){}", fmt::join(options, "|")), list.place),
                        "REGEX");
}

std::vector<Weakening> weakenings_of(const Rule& rule) {
  std::vector<Weakening> all{{"is dropped", [](Rule& each) { each.severity = Severity::off; }}};
  const std::string_view check = checks::check_for(rule).code.name;
  if (!rule.parameter || rule.expected) return all;
  if (check == "ASSERT") {
    add_looser_bounds(*rule.parameter, all);
  } else if (check == "REGEX") {
    all.push_back(with_parameter(
        "takes one character more",
        Node::of_text("(?:" + rule.parameter->scalar + ").?", rule.parameter->place)));
  } else if (check == "IN_LIST") {
    all.push_back(wider_list(spec::structured(*rule.parameter)));
  } else if (check == "MAX_SIZE") {
    const Node larger = plus(spec::structured(*rule.parameter), 1);
    all.push_back(with_parameter("allows " + larger.scalar, larger));
  } else if (check == "EXACT_SIZE") {
    const Node size = spec::structured(*rule.parameter);
    all.push_back(with_parameter("allows fewer too", size, "MAX_SIZE"));
    all.push_back(with_parameter(
        "allows one more too",
        Node::of_text(fmt::format("(?s).{{{0}}}.?", size.scalar), size.place), "REGEX"));
  } else if (Node least = spec::structured(*rule.parameter);
             check == "MIN_CHILDREN" && least.get("min").decimal().units > 0) {
    least.set(plus(least.get("min"), -1));
    all.push_back(with_parameter("allows one row fewer", least));
  }
  return all;
}

void add_rule_mutations(const spec::Spec& spec, std::size_t index, std::vector<Mutation>& all) {
  const Rule& rule = spec.rules[index];
  const checks::Check& check = checks::check_for(rule);
  const std::size_t parts = check.subject == checks::Subject::each_column ? rule.columns.size() : 1;
  for (std::size_t part = 0; part < parts; ++part) {
    const std::string column = rule.columns.empty() ? "" : rule.columns[part].scalar;
    for (const auto& [change, weaken] : weakenings_of(rule)) {
      const auto apply = [index, part, parts, weaken = weaken](spec::Spec& mutant) {
        // A rule on a list of columns is weakened for one at a time.
        if (parts > 1) {
          Rule rest = mutant.rules[index];
          mutant.rules[index].columns = {rest.columns[part]};
          rest.columns.erase(rest.columns.begin() + static_cast<std::ptrdiff_t>(part));
          mutant.rules.push_back(std::move(rest));
        }
        weaken(mutant.rules[index]);
      };
      all.push_back({rule.place,
                     fmt::format("{}{} {}", check.code.name,
                                 column.empty() ? "" : " on `" + column + "`", change),
                     spec.table(rule.table).name, column, rule.id, apply});
    }
  }
}

void add_boundary_mutations(const spec::Spec& spec, spec::TableId id, std::vector<Mutation>& all) {
  const spec::Table& table = spec.table(id);
  const std::vector<spec::ColumnId> order = table.in_order_of_position();
  for (std::size_t i = 1; i < order.size(); ++i) {
    const spec::Column& left = table.columns[order[i - 1]];
    const spec::Column& right = table.columns[order[i]];
    for (const int by : {1, -1}) {
      if (right.span.width == 0 || left.span.end() != right.span.offset ||
          (by > 0 ? right : left).span.width == 1 || spec::is_builtin(right.place.file))
        continue;
      const auto apply = [id, first = order[i - 1], second = order[i], by](spec::Spec& mutant) {
        auto& columns = mutant.tables[id].columns;
        columns[first].span.width += by;
        columns[second].span = {columns[second].span.offset + by, columns[second].span.width - by};
      };
      all.push_back({right.place,
                     fmt::format("`{}` starts at {}, not {}", right.name,
                                 right.span.offset + 1 + by, right.span.offset + 1),
                     table.name,
                     right.name,
                     {},
                     apply});
    }
  }
}

}  // namespace

std::vector<Mutation> mutations_of(const spec::Spec& spec) {
  std::vector<Mutation> all;
  for (std::size_t i = 0; i < spec.rules.size(); ++i) {
    if (spec.rules[i].severity != Severity::off && !spec::is_builtin(spec.rules[i].place.file))
      add_rule_mutations(spec, i, all);
  }
  for (spec::TableId id = 0; id < spec.tables.size(); ++id) {
    if (spec.table(id).origin != spec::Origin::grouped) add_boundary_mutations(spec, id, all);
  }
  return all;
}

}  // namespace flatproof::fuzz
