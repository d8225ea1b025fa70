#include "spec/derivation.hpp"

#include <array>

#include "spec/evaluate.hpp"

namespace flatproof::spec {

std::optional<Key> key_in(const Derivation& derivation, const Scope& row, std::string& room) {
  std::array<std::string_view, Derivation::kMostKeyParts> parts;
  for (std::size_t i = 0; i < derivation.inputs.size(); ++i) {
    const Field field = row.field({derivation.table, derivation.inputs[i]});
    if (!field.readable) return std::nullopt;
    parts[i] = field.text;
  }
  return derivation.map->key_of(std::span(parts).first(derivation.inputs.size()), room);
}

std::optional<Normalising> near_miss_in(const Derivation& derivation, const Scope& row) {
  std::string room;
  const std::optional<Key> key = key_in(derivation, row, room);
  return key ? derivation.map->near_misses().explain(key->text()) : std::nullopt;
}

Entry entry_of(const Derivation& derivation, const Column& column, const Value& value,
               const Scope& row, TextList& texts) {
  if (value.failed()) return kMiss;
  if (!value.known()) return value.state() == Value::State::blank ? kBlankEntry : kUnknownEntry;
  if (type_of(column) == Type::date) {
    static const DateFormat local("YYYY-MM-DDTHH:MM:SS");
    const auto moment = static_cast<Moment>(value.number().units);
    texts.push_back(column.date ? column.date->spell(moment)
                                : local.spell(moment) +
                                      (is_in_utc(*derivation.expression, row) ? "Z" : ""));
  } else {
    texts.push_back(to_string(value, type_of(column)));
  }
  return to_u32(texts.size() - 1);
}

Field field_of(const Derivation& derivation, const DerivedColumn& column, Entry entry,
               const TextList& texts) {
  if (entry < kUnknownEntry) [[likely]] {
    return {&column, derivation.map ? derivation.map->value(entry, column.part) : texts[entry]};
  }
  if (entry == kMiss && derivation.missing == Derivation::Missing::fallback)
    return {&column, derivation.defaults[column.part], true, true};
  return {&column, {}, entry == kBlankEntry, entry == kMiss};
}

Field derive(const Derivation& derivation, const DerivedColumn& column, const Scope& row,
             TextList& texts) {
  std::string room;
  Scratch scratch;
  const Entry entry =
      derivation.expression
          ? entry_of(derivation, column, evaluate(*derivation.expression, row, scratch), row, texts)
          : entry_of(derivation, key_in(derivation, row, room));
  return field_of(derivation, column, entry, texts);
}

}  // namespace flatproof::spec
