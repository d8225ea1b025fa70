#pragma once

#include <memory>

#include "spec/node.hpp"
#include "spec/value.hpp"
#include "value/code_map.hpp"

namespace flatproof::spec {

class Scope;

/// A `[[derive]]`: columns that are in no file, but are looked up by a key or worked out.
struct Derivation {
  static constexpr std::size_t kMostKeyParts = 8;
  enum class Missing : std::uint8_t { error, fallback, skip };

  std::string name;  // of its extract, or else of its column
  Place place;
  KeyPlaces keys;
  TableId table = 0;
  std::vector<ColumnId> columns;
  std::vector<ColumnId> inputs;  // its key; or what its expression reads of its own row
  std::vector<ColumnId> fields;  // see `Spec::fields_behind`
  bool reads_other_rows = false;
  bool is_of_record = false;  // it was written for a grouped root, whose host is `table`

  std::optional<Expression> expression;
  std::string expression_source;

  // Of a map.
  std::optional<std::size_t> extract;  // index into `Spec::extracts`
  std::vector<Node> headings;  // the extract's columns: the key's, then those that are taken
  std::vector<Node> entries;   // of an inline table
  Normalising normalising;
  Missing missing = Missing::error;
  TextList defaults;                   // by part
  std::shared_ptr<const CodeMap> map;  // once a plan has read it
};

/// Which entry of its map a row has, or why it has none.
using Entry = std::uint32_t;
inline constexpr Entry kMiss = CodeMap::kAbsent, kBlankEntry = kMiss - 1, kUnknownEntry = kMiss - 2;

/// A row's key for a map. It views the row or `room`. Nothing if a part cannot be read.
[[nodiscard]] std::optional<Key> key_in(const Derivation& derivation, const Scope& row,
                                        std::string& room);

[[nodiscard]] inline Entry entry_of(const Derivation& derivation, const std::optional<Key>& key) {
  if (!key) return kUnknownEntry;
  return key->empty() ? kBlankEntry : derivation.map->find(*key);
}

/// What alone keeps the key of a row that misses from being found.
[[nodiscard]] std::optional<Normalising> near_miss_in(const Derivation& derivation,
                                                      const Scope& row);

/// For an expression's value: its index, once its text is added to `texts`.
[[nodiscard]] Entry entry_of(const Derivation& derivation, const Column& column, const Value& value,
                             const Scope& row, TextList& texts);

/// `texts` holds an expression's values.
[[nodiscard]] Field field_of(const Derivation& derivation, const DerivedColumn& column, Entry entry,
                             const TextList& texts);

/// All the steps above, for one row. The field may view `texts`.
[[nodiscard]] Field derive(const Derivation& derivation, const DerivedColumn& column,
                           const Scope& row, TextList& texts);

}  // namespace flatproof::spec
