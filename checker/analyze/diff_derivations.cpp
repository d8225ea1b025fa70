#include <fmt/format.h>

#include "analyze/diff.hpp"
#include "analyze/outline.hpp"
#include "logic/meaning.hpp"
#include "value/text.hpp"

// The same row giving another value is neither tighter nor looser, and never `same`.
namespace flatproof::analyze {
namespace {

using spec::ColumnId;
using spec::Derivation;
using Missing = Derivation::Missing;

/// One derived column of one spec.
struct Derived {
  const spec::Spec& spec;
  spec::TableId table;
  ColumnId id;
  const spec::DerivedColumn& column = spec.table(table).derived_column(id);
  const Derivation& derivation = spec.derivations[column.derivation];

  /// All but a map's entries, in words that differ just when it does.
  [[nodiscard]] std::string recipe(logic::Claims& claims) const {
    if (derivation.expression)
      return logic::Meaning(claims, spec, table, logic::Naming::by_recipe)
          .name_of(*derivation.expression);
    return words() + logic::spelling_of(column);
  }

  [[nodiscard]] std::string words() const { return origin_of(spec, table, id); }

  /// Nothing if the key fails, which is a matter for the rules.
  [[nodiscard]] std::optional<std::string_view> value_for(const Key& key) const {
    const std::uint32_t entry = derivation.map->find(key);
    if (entry != CodeMap::kAbsent) return derivation.map->value(entry, column.part);
    if (derivation.missing == Missing::error) return std::nullopt;
    return derivation.missing == Missing::skip ? kSkipped : derivation.defaults[column.part];
  }

  static constexpr std::string_view kSkipped = "\xFF";
};

/// Empty if every key that passes both gives the same.
std::string changed_entries(const Derived& old, const Derived& now) {
  std::uint64_t count = 0;
  std::string example;
  const auto shown = [&](std::string_view text) {
    return "`" + Datum(text, old.column.sensitive || now.column.sensitive).brief(Reveal::values) +
           "`";
  };
  const auto outcome = [&](std::string_view value) {
    return value == Derived::kSkipped ? "a skip" : shown(value);
  };
  for (const CodeMap* map : {old.derivation.map.get(), now.derivation.map.get()}) {
    for (std::uint32_t entry = 0; entry < map->size(); ++entry) {
      const Key& key = map->key(entry);
      if (map != old.derivation.map.get() && old.derivation.map->find(key) != CodeMap::kAbsent)
        continue;
      const auto was = old.value_for(key);
      const auto is = now.value_for(key);
      if (!was || !is || *was == *is || count++ > 0) continue;
      example = fmt::format("{} gave {}, and now gives {}",
                            shown(fmt::to_string(fmt::join(map->key_parts(entry), ", "))),
                            outcome(*was), outcome(*is));
    }
  }
  return count == 0 ? ""
                    : fmt::format("`{}` has changed for {}: {}", now.column.name,
                                  counted(count, "key"), example);
}

using ByName = std::map<std::pair<std::string, std::string>, Derived>;

ByName derived_columns(const spec::Spec& spec) {
  ByName all;
  for (const Derivation& derivation : spec.derivations) {
    const spec::Table& table = spec.table(derivation.table);
    for (const ColumnId id : derivation.columns)
      all.try_emplace({to_lower(table.name), to_lower(table.column(id).name)},
                      Derived{spec, derivation.table, id});
  }
  return all;
}

}  // namespace

void diff_derivations(const spec::Spec& before, const spec::Spec& after, Changes& changes) {
  logic::Claims claims;
  ByName gone = derived_columns(before);
  for (const auto& entry : derived_columns(after)) {
    const Derived& now = entry.second;
    const std::string& name = now.column.name;
    const auto add = [&](Verdict verdict, std::string message, const char* help) {
      if (!message.empty())
        changes.push_back({verdict, now.derivation.place, std::move(message),
                           after.table(now.table).name, name, help});
    };
    const auto same = gone.extract(entry.first);
    if (!same) {
      add(Verdict::mixed, fmt::format("the derived column `{}` is new", name), "");
      continue;
    }
    const Derived& old = same.mapped();
    constexpr const char* kHelp = "the same file now gives other values";
    if (old.recipe(claims) != now.recipe(claims)) {
      add(Verdict::mixed,
          old.words() == now.words()
              ? fmt::format("`{}` is now read or worked out differently", name)
              : fmt::format("`{}` was {}, and is now {}", name, old.words(), now.words()),
          kHelp);
    } else if (now.derivation.map) {
      add(Verdict::mixed, changed_entries(old, now), kHelp);
    }
    if (old.column.sensitive && !now.column.sensitive)
      add(Verdict::looser, fmt::format("`{}` is no longer sensitive", name),
          "reports will show its values");
  }
  for (const auto& [names, old] : gone)
    changes.push_back({Verdict::mixed, after.layouts[0].place,
                       fmt::format("the derived column `{}` is gone", old.column.name),
                       before.table(old.table).name, old.column.name});
}

}  // namespace flatproof::analyze
