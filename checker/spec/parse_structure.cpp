// Glushkov's construction: a state for each mention of a table, and a move wherever one mention
// can follow another. A move made inside a group keeps that group open; that is all the engine
// needs to know when a batch closes.
#include "spec/parse_structure.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "spec/tokens.hpp"
#include "value/text.hpp"

namespace flatproof::spec {
namespace {

using StateId = Structure::StateId;

constexpr std::size_t kMostStates = 2000;
constexpr int kDeepestStructure = 40;
constexpr std::uint32_t kUnbounded = ~0U;

struct Term {
  enum class Kind : std::uint8_t { table, sequence, choice, repeat, group };

  Kind kind = Kind::sequence;
  std::vector<Term> parts{};
  std::uint32_t id = 0;  // of the table or the group
  std::uint32_t least = 0;
  std::uint32_t most = 0;
};

class StructureParser {
 public:
  StructureParser(const Node& document, const Spec& spec, LayoutId layout, Structure& structure)
      : spec_(spec), structure_(structure) {
    structure_.groups.emplace_back();
    for (const Table& table : spec.tables) {
      names_.push_back(table.layout == layout && table.has_place() ? table.name : "");
    }
    if (const Node* groups = document.find("groups")) definitions_ = groups->entries();
    for (const Node& definition : definitions_) {
      const auto same = [&](const auto& name) { return equal_ignoring_case(name, definition.key); };
      if (std::ranges::any_of(names_, same)) {
        throw Error(definition.key_place, fmt::format("the name `{}` is taken", definition.key));
      }
      names_.push_back(definition.key);
      structure_.groups.push_back({definition.key});
    }
  }

  Term whole(const Node& source, int depth) {
    Tokens tokens(source);
    Term term = choice(tokens, depth);
    tokens.expect_end();
    return term;
  }

  Term table(TableId id) {
    Term row{.kind = Term::Kind::table, .id = id};
    // The rows inside a row's cell or segments are totalled over that row alone.
    const bool is_host = std::ranges::any_of(
        spec_.tables, [&](const Table& other) { return other.is_embedded() && other.host == id; });
    return is_host ? unnamed_group(std::move(row)) : row;
  }

 private:
  Term unnamed_group(Term body) {
    structure_.groups.emplace_back();
    return {Term::Kind::group, {std::move(body)}, to_u32(structure_.groups.size() - 1)};
  }

  Term choice(Tokens& tokens, int depth) {
    if (depth > kDeepestStructure || ++terms_ > kMostStates) {
      tokens.node_of(tokens.peek())
          .fail("the structure has over 2,000 parts, or is nested more than 40 deep",
                "a group cannot hold itself");
    }
    Term options{.kind = Term::Kind::choice};
    do {
      Term& items = options.parts.emplace_back();
      do {
        items.parts.push_back(repeated(tokens, depth));
      } while (tokens.peek().is_name() || tokens.at("("));
    } while (tokens.take("|"));
    return options;
  }

  Term repeated(Tokens& tokens, int depth) {
    Term item = atom(tokens, depth);
    Term repeat{.kind = Term::Kind::repeat, .most = kUnbounded};
    if (tokens.take("+")) {
      repeat.least = 1;
    } else if (tokens.take("?")) {
      repeat.most = 1;
    } else if (tokens.take("{")) {
      repeat.least = repeat.most = count(tokens, 0);
      if (tokens.take(",")) repeat.most = tokens.at("}") ? kUnbounded : count(tokens, repeat.least);
      tokens.expect("}");
    } else if (!tokens.take("*")) {
      return item;
    }
    // In `(invoice line*)+` the parentheses make a group; in `(credit | debit)+` they do not.
    const bool has_sequence =
        item.kind == Term::Kind::choice &&
        std::ranges::any_of(item.parts, [](const Term& option) { return option.parts.size() > 1; });
    repeat.parts.push_back(has_sequence && repeat.most > 1 ? unnamed_group(std::move(item)) : item);
    return repeat;
  }

  static std::uint32_t count(Tokens& tokens, std::uint32_t least) {
    if (tokens.peek().kind != Token::Kind::number) tokens.fail_expecting("a number");
    Node number = tokens.node_of(tokens.next());
    number.kind = Node::Kind::integer;
    number.key = "a count in a structure";
    return number.integer(least, 500);
  }

  Term atom(Tokens& tokens, int depth) {
    if (tokens.take("(")) {
      Term inner = choice(tokens, depth + 1);
      tokens.expect(")");
      return inner;
    }
    if (!tokens.peek().is_name()) tokens.fail_expecting("a table or a group");
    const std::size_t index = tokens.node_of(tokens.next()).index_in(names_, "table or group");
    if (index < spec_.tables.size()) return table(to_u32(index));
    const std::size_t group = index - spec_.tables.size();
    return {Term::Kind::group, {whole(definitions_[group], depth + 1)}, to_u32(group + 1)};
  }

  const Spec& spec_;
  Structure& structure_;
  Names names_;  // the tables by id, then the groups
  std::span<const Node> definitions_;
  std::size_t terms_ = 0;
};

class Builder {
 public:
  explicit Builder(Structure& structure) : states_(structure.states), place_(structure.place) {}

  void build(const Term& term) {
    states_.emplace_back();
    const Ends all = then({false, {Structure::kStart}, {Structure::kStart}}, add(term, {}), 1);
    for (const StateId last : all.last) states_[last].may_end = true;
    close_group(1);
    for (Structure::State& state : states_) {
      std::ranges::stable_sort(state.moves, {}, [&](auto move) { return states_[move.to].table; });
    }
  }

 private:
  struct Ends {
    bool optional = true;
    std::vector<StateId> first{};
    std::vector<StateId> last{};
  };

  static void append(std::vector<StateId>& to, const std::vector<StateId>& more) {
    to.insert(to.end(), more.begin(), more.end());
  }

  void link(const Ends& from, const Ends& to, std::size_t depth) {
    for (const StateId last : from.last) {
      auto& moves = states_[last].moves;
      for (const StateId first : to.first) {
        // Inner parts are linked first, so of two ways to one state the one that closes less stays.
        if (!std::ranges::contains(moves, first, &Structure::Move::to)) {
          moves.push_back({first, static_cast<std::uint16_t>(depth)});
        }
      }
    }
  }

  Ends then(Ends before, Ends after, std::size_t depth) {
    link(before, after, depth);
    if (before.optional) append(before.first, after.first);
    if (after.optional) append(after.last, before.last);
    return {before.optional && after.optional, before.first, after.last};
  }

  /// Inner groups close first, so a state keeps the end of its own.
  void close_group(std::size_t first_state) {
    for (Structure::State& state : std::span(states_).subspan(first_state)) {
      if (state.group_end == 0) state.group_end = static_cast<StateId>(states_.size());
    }
  }

  /// `context` is what every state made for `term` starts as.
  Ends add(const Term& term, Structure::State context) {
    const std::size_t depth = context.groups.size();
    Ends ends;
    switch (term.kind) {
      case Term::Kind::table: {
        if (states_.size() > kMostStates)
          throw Error(place_, "the structure mentions tables over 2,000 times");
        const auto id = static_cast<StateId>(states_.size());
        context.table = term.id;
        states_.push_back(std::move(context));
        return {false, {id}, {id}};
      }
      case Term::Kind::sequence:
        for (const Term& part : term.parts) ends = then(ends, add(part, context), depth);
        return ends;
      case Term::Kind::choice:
        ends.optional = false;
        for (const Term& part : term.parts) {
          const Ends option = add(part, context);
          ends.optional |= option.optional;
          append(ends.first, option.first);
          append(ends.last, option.last);
        }
        return ends;
      case Term::Kind::group: {
        const std::size_t first_state = states_.size();
        const bool wraps_host = term.parts[0].kind == Term::Kind::table;
        context.groups.push_back(term.id);
        if (!wraps_host) {
          context.repeats = false;
          context.own_depth = depth + 1;
        }
        ends = add(term.parts[0], context);
        if (!wraps_host) close_group(first_state);
        return ends;
      }
      case Term::Kind::repeat:
        break;
    }
    return add_repeat(term, std::move(context));
  }

  Ends add_repeat(const Term& term, Structure::State context) {
    const std::size_t depth = context.groups.size();
    if (term.most > 1) {
      context.repeats = true;
      context.repeat_depth = depth;
    }
    const std::uint32_t copies = term.most == kUnbounded ? std::max(term.least, 1U) : term.most;
    std::vector<Ends> parts;
    parts.reserve(copies);
    for (std::uint32_t i = 0; i < copies; ++i) parts.push_back(add(term.parts[0], context));
    if (term.most == kUnbounded) link(parts.back(), parts.back(), depth);
    // Nested from the right, as `a (a a?)?`, so that each row has one state to go to.
    Ends ends;
    for (std::uint32_t i = copies; i-- > 0;) {
      ends = then(parts[i], ends, depth);
      ends.optional |= i >= term.least;
    }
    return ends;
  }

  std::vector<Structure::State>& states_;
  const Place& place_;
};

}  // namespace

Structure parse_structure(const Node& document, const Spec& spec, LayoutId layout) {
  std::vector<TableId> tables;
  Names names;
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    if (spec.table(id).layout != layout || !spec.table(id).has_place()) continue;
    tables.push_back(id);
    names.push_back(spec.table(id).name);
  }

  const Node* source = document.find("structure");
  if (source == nullptr && tables.size() > 1) {
    throw Error(
        spec.table(tables[1]).place, "a layout with several tables needs a `structure`",
        fmt::format("say in what order {} come, as in structure = \"header detail* trailer\"",
                    listed(names, "and")));
  }
  Structure structure;
  structure.place = source != nullptr ? source->place : spec.table(tables[0]).place;
  if (source != nullptr) structure.source.push_back("structure = " + source->text());
  if (const Node* groups = document.find("groups")) {
    for (const Node& group : groups->entries())
      structure.source.push_back(group.key + " = " + group.text());
  }
  StructureParser parser(document, spec, layout, structure);
  Builder(structure).build(
      source != nullptr ? parser.whole(*source, 0)
                        : Term{Term::Kind::repeat, {parser.table(tables[0])}, 0, 0, kUnbounded});
  return structure;
}

}  // namespace flatproof::spec
