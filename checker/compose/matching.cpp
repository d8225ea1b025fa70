#include "compose/matching.hpp"

#include <algorithm>
#include <set>

#include "plan/table_logic.hpp"
#include "value/text.hpp"

namespace flatproof::compose {
namespace {

using spec::ColumnId;
using spec::TableId;

bool is_in_records(const spec::Spec& spec, TableId id) {
  return spec.table(id).origin != spec::Origin::grouped &&
         !is_control(spec, spec.table(spec.placed(id)));
}

/// The one table whose rows are in records, if there is just one beside its variants.
std::optional<TableId> sole_data_table(const spec::Spec& spec,
                                       const std::function<bool(TableId)>& counts) {
  std::set<TableId> found;
  for (TableId id = 0; id < spec.tables.size(); ++id) {
    if (is_in_records(spec, id) && counts(id)) found.insert(spec.table(id).base);
  }
  return found.size() == 1 ? std::optional(*found.begin()) : std::nullopt;
}

/// The rule that says what a column must equal; null if it has none.
const plan::Rule* equality_of(const plan::Plan& plan, TableId table, ColumnId column) {
  for (const plan::RuleId id : plan.tables[table].rules) {
    if (plan.rules[id].source->expected && plan.rules[id].columns[0] == column)
      return &plan.rules[id];
  }
  return nullptr;
}

bool is_constant(const plan::Rule* rule) {
  return rule != nullptr && rule->source->expected->op == spec::Expression::Op::literal;
}

std::optional<std::string> constant_of(const plan::Rule* rule) {
  return is_constant(rule) ? std::optional(rule->source->expected->text) : std::nullopt;
}

class Matcher {
 public:
  Matcher(const plan::Plan& source, const plan::Plan& target, const write::Fitter& fitter,
          std::span<const TableId> only)
      : source_(source),
        target_(target),
        from_(source.spec),
        to_(target.spec),
        fitter_(fitter),
        only_(only) {}

  void set(const std::string& setting) {
    const std::size_t equals = setting.find('=');
    const std::string name = setting.substr(0, equals);
    Names known;
    bool is_found = false;
    for (TableId id = 0; id < to_.tables.size(); ++id) {
      const spec::Table& table = to_.table(id);
      for (const ColumnId column : table.in_order_of_position()) {
        const std::string& own = table.columns[column].name;
        known.push_back(to_.table(table.base).name + "." + own);
        if (equals == std::string::npos ||
            !(equal_ignoring_case(name, own) || equal_ignoring_case(name, known.back())))
          continue;
        settings_[{id, column}] = fitted(setting.substr(equals + 1), table.columns[column]);
        is_found = true;
      }
    }
    if (equals == std::string::npos)
      throw Error(fmt::format("--set {} has no value", setting), "write --set table.column=value");
    if (!is_found)
      throw Error(fmt::format("--set: the layout has no column `{}`", name),
                  suggestion(name, known));
  }

  void run(Matching& matching) {
    matching.sources.resize(from_.tables.size());
    std::vector<bool> is_matched(to_.tables.size());
    for (TableId id = 0; id < from_.tables.size(); ++id) {
      const std::optional<TableId> partner = partner_of(id);
      if (!partner) continue;
      is_matched[to_.table(*partner).base] = true;
      matching.sources[id].own = recipe(id, *partner);
    }

    matching.made_up.resize(to_.tables.size());
    for (TableId made = 0; made < to_.tables.size(); ++made) {
      if (to_.table(made).has_place() && !is_matched[made])
        matching.made_up[made] = recipe(std::nullopt, made).blank;
    }
    for (TableId id = 0; id < from_.tables.size(); ++id) {
      if (!matching.sources[id].own) continue;
      auto& around = matching.sources[id].around;
      around.resize(to_.tables.size());
      for (TableId made = 0; made < to_.tables.size() && is_in_records(from_, id); ++made) {
        if (matching.made_up[made] && may_be_needed(made)) around[made] = recipe(id, made);
        if (around[made] && around[made]->copies.empty()) around[made].reset();
      }
      if (is_in_records(from_, id) && !from_.table(id).is_variant) note_gaps(id, matching);
    }
  }

 private:
  [[nodiscard]] bool is_wanted(TableId id) const {
    return only_.empty() ||
           std::ranges::count(only_, id) + std::ranges::count(only_, from_.table(id).base) > 0;
  }

  /// Whether the structure can ever insist on a row of the table.
  [[nodiscard]] bool may_be_needed(TableId table) const {
    return std::ranges::any_of(
        std::span(to_.layouts[0].structure.states).subspan(1), [&](const auto& state) {
          return state.table == table &&
                 (!state.repeats || state.role != spec::Structure::Role::child);
        });
  }

  [[nodiscard]] std::optional<TableId> partner_of(TableId id) const {
    const spec::Table& table = from_.table(id);
    if (table.origin == spec::Origin::grouped || !is_wanted(id)) return std::nullopt;
    auto partner = to_.find_table(table.name);
    if (!partner) partner = to_.find_table(from_.table(table.base).name);
    if (partner && to_.table(*partner).origin == spec::Origin::grouped) partner.reset();
    if (!partner && is_in_records(from_, id) &&
        sole_data_table(from_, [&](TableId each) { return is_wanted(each); }))
      partner = sole_data_table(to_, [](TableId) { return true; });
    // A JSON cell is written as the text that it is.
    if (table.origin == spec::Origin::json &&
        (partner ? to_.table(*partner).origin == spec::Origin::json : copies_cell(table)))
      return std::nullopt;
    if (partner && to_.table(*partner).is_embedded() && !table.is_embedded())
      throw Error(
          to_.table(*partner).place,
          fmt::format("`{}` rows are inside other rows here, but not in the source", table.name));
    if (partner || !is_in_records(from_, id)) return partner;

    Names names;
    for (const spec::Table& each : to_.tables) names.push_back(each.name);
    throw Error(
        to_.layouts[0].place,
        fmt::format("this layout has no table `{}`, so those rows would be lost", table.name),
        fmt::format("tables are matched by name, and it has {}; --table chooses the rows to write",
                    listed(names, "and")));
  }

  [[nodiscard]] bool copies_cell(const spec::Table& inner) const {
    const auto host = to_.find_table(from_.table(inner.host).name);
    return host &&
           to_.table(*host).find_column(from_.table(inner.host).columns[inner.host_column].name);
  }

  [[nodiscard]] std::string fitted(const std::string& value, const spec::Column& column) const {
    spec::Column given;
    given.name = column.name;
    const write::Reformat reformat(given, column);
    std::string text;
    const write::Misfit misfit = fitter_.fit(reformat, value, text);
    if (misfit == write::Misfit::none) return text;
    throw Error("--set: " + fitter_.describe(misfit, reformat, value).message.text(Reveal::values));
  }

  /// Of a required column whose rules leave it no choice; else empty.
  [[nodiscard]] std::string only_value(TableId table, ColumnId column) {
    plan::TableLogic& logic = logics_.try_emplace(table, claims_, target_, table).first->second;
    plan::Demands own = logic.by_column[column];
    std::erase_if(own, [](const plan::Demand* each) { return !each->is_of_one_field(); });
    const logic::Claim allowed = claims_.all({logic.form_of(column), claims_.all(claims_of(own))});
    const logic::Variable text = logic.row.variable(column);
    const auto value = solve(claims_, {allowed}).witness(text);
    const bool is_sole =
        value &&
        is_impossible(
            claims_,
            {allowed, claims_.negation(claims_.in(text, claims_.languages.listing({*value}), {}))});
    return is_sole ? *value : "";
  }

  [[nodiscard]] RowRecipe recipe(std::optional<TableId> from, TableId to) {
    const spec::Table& table = to_.table(to);
    RowRecipe made{{.table = to, .fields = Names(table.columns.size())}};
    for (const ColumnId id : table.in_order_of_position()) {
      if (const auto setting = settings_.find({to, id}); setting != settings_.end()) {
        made.blank.fields[id] = setting->second;
        made.blank.pinned.push_back(id);
      } else if (!from || !add_copy(*from, id, made)) {
        leave_to_target(id, made);
      }
    }
    for (ColumnId id = 0; id < table.columns.size(); ++id) {
      if (!std::ranges::contains(made.copies, id, &RowRecipe::Copy::to))
        made.uncopied.push_back(id);
    }
    return made;
  }

  bool add_copy(TableId from, ColumnId id, RowRecipe& made) const {
    const TableId to = made.blank.table;
    const spec::Column& column = to_.table(to).columns[id];
    const auto namesake = from_.table(from).find_column(column.name);
    if (!namesake) return false;
    const plan::Rule* equality = equality_of(target_, to, id);
    const bool is_own_row = partner_of(from) == to;
    if (equality != nullptr && !is_own_row) return false;
    // Each layout has its own codes for its rows.
    const auto code = constant_of(equality);
    const auto own_code = constant_of(equality_of(source_, from, *namesake));
    if (code && own_code && code != own_code) return false;

    spec::Column origin = from_.table(from).column(*namesake);
    if (origin.type == spec::ColumnType::text) {
      origin.date = date_format_of(from_, from, *namesake);
      origin.number = {};
    }
    spec::Column shape = column;
    shape.takes_rest |= id < to_.table(to).field_counts.size() && to_.table(to).field_counts[id];
    made.copies.push_back({*namesake, id, {std::move(origin), std::move(shape)}});
    // A wrong check digit is the data's, and is not put right on the way.
    if (equality != nullptr && is_in_records(to_, to) && equality->counter == nullptr &&
        equality->timing == plan::Timing::row)
      made.blank.pinned.push_back(id);
    return true;
  }

  void leave_to_target(ColumnId id, RowRecipe& made) {
    const TableId to = made.blank.table;
    const plan::Rule* equality = equality_of(target_, to, id);
    if (is_constant(equality)) {
      const spec::Expression& constant = *equality->source->expected;
      spec::Scratch scratch;
      made.blank.fields[id] =
          write::spell(*constant_value(constant, scratch), constant.type, to_.table(to).columns[id])
              .value_or("");
    } else if (equality != nullptr) {
      (reads_only_its_row(*equality) ? made.has_own_figures : made.awaits_figures) = true;
    } else if (target_.tables[to].required[id]) {
      made.blank.fields[id] = only_value(to, id);
    } else if (const std::string& marker = to_.table(to).starts_with; id == 0 && !marker.empty()) {
      made.blank.fields[id] = marker.substr(0, marker_size(to_.table(to)));
    }
  }

  /// How much of a table's marker its first column holds.
  [[nodiscard]] std::size_t marker_size(const spec::Table& table) const {
    const spec::Span span = table.columns[0].span;
    if (span.width == 0) return table.starts_with.find(to_.layouts[0].framing.separator);
    return span.offset == 0 ? span.width : 0;
  }

  void note_gaps(TableId from, Matching& matching) const {
    const Matching::Source& source = matching.sources[from];
    const RowRecipe& own = *source.own;
    const spec::Table& table = to_.table(own.blank.table);
    if (own.copies.empty() && !table.columns.empty())
      throw Error(table.place,
                  fmt::format("no column of `{}` has the name of one in the source", table.name),
                  kHowToFill);

    for (const ColumnId id : table.in_order_of_position()) {
      if (std::ranges::contains(own.copies, id, &RowRecipe::Copy::to) ||
          !own.blank.fields[id].empty() || own.blank.is_pinned(id) ||
          equality_of(target_, own.blank.table, id) != nullptr)
        continue;
      const spec::Column& column = table.columns[id];
      if (target_.tables[own.blank.table].required[id])
        throw Error(column.place,
                    fmt::format("`{}` is required, but the source has no such column", column.name),
                    kHowToFill);
      matching.left_blank.push_back(column.name);
    }
    for (const ColumnId id : from_.table(from).all_columns()) {
      const auto copies = [&](const std::optional<RowRecipe>& each) {
        return each && std::ranges::contains(each->copies, id, &RowRecipe::Copy::from);
      };
      const bool is_used = copies(source.own) || std::ranges::any_of(source.around, copies) ||
                           std::ranges::any_of(from_.derivations, [&](auto& each) {
                             return each.table == from && std::ranges::contains(each.inputs, id);
                           });
      if (!is_used && equality_of(source_, from, id) == nullptr &&
          !table.find_column(from_.table(from).column(id).name))
        matching.left_out.push_back(from_.table(from).column(id).name);
    }
  }

  static constexpr const char* kHowToFill =
      "columns are matched by name; give it a value with --set, or the source a [[derive]] of that "
      "name";

  const plan::Plan& source_;
  const plan::Plan& target_;
  const spec::Spec& from_;
  const spec::Spec& to_;
  const write::Fitter& fitter_;
  std::span<const TableId> only_;
  std::map<std::pair<TableId, ColumnId>, std::string> settings_;
  logic::Claims claims_;
  std::map<TableId, plan::TableLogic> logics_;
};

}  // namespace

Matching::Matching(const plan::Plan& source, const plan::Plan& target, const write::Fitter& fitter,
                   const Names& settings, std::span<const TableId> only) {
  Matcher matcher(source, target, fitter, only);
  for (const std::string& setting : settings) matcher.set(setting);
  matcher.run(*this);
}

}  // namespace flatproof::compose
