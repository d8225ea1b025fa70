#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "value/decimal.hpp"
#include "value/error.hpp"
#include "value/phrase.hpp"

namespace flatproof::spec {

/// A value of a spec, with the place where it was written. Every accessor throws `Error` at that
/// place when the value is not what it asks for.
struct Node {
  enum class Kind : std::uint8_t { text, integer, decimal, boolean, list, table };

  Kind kind = Kind::table;
  Place place{};
  std::string scalar{};       // the spelling of anything but a list or a table
  std::vector<Node> items{};  // of a list or a table, in the order written
  std::string key{};          // its name in the table that holds it
  Place key_place{};

  [[nodiscard]] static Node of_text(std::string text, Place where = {});

  [[nodiscard]] const Node* find(std::string_view name) const;
  [[nodiscard]] Node* find(std::string_view name);
  [[nodiscard]] const Node& get(std::string_view name) const;

  /// Adds an entry to a table, or replaces the one of that key.
  void set(Node entry);

  /// Rejects any other key, naming the nearest of these.
  void allow_only(const Names& names) const;

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const std::string& name() const;  // text that is not blank
  [[nodiscard]] const std::string& text_or_number() const;
  [[nodiscard]] std::string path() const;  // relative to the file that names it
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] std::uint32_t integer(std::uint32_t least, std::uint32_t most) const;
  [[nodiscard]] Decimal decimal() const;
  [[nodiscard]] std::span<const Node> list() const;
  [[nodiscard]] std::span<const Node> entries() const;
  [[nodiscard]] std::span<const Node> one_or_list() const;

  /// The items of the list at `name`; none if the key is absent.
  [[nodiscard]] std::span<const Node> list_at(std::string_view name) const;
  [[nodiscard]] bool flag(std::string_view name) const;

  /// The meaning of one of a few words, in any letter case.
  template <typename T>
  [[nodiscard]] T choice(std::initializer_list<std::pair<const char*, T>> options) const {
    Names words;
    for (const auto& option : options) words.emplace_back(option.first);
    return options.begin()[index_in(words, key)].second;
  }

  /// Where this name is among `names`, in any letter case. `noun` says what they name.
  [[nodiscard]] std::size_t index_in(const Names& names, std::string_view noun) const;

  [[noreturn]] void fail(const std::string& message, std::string help = {},
                         Error::Kind mistake = Error::Kind::other) const {
    throw Error(place, message, std::move(help), mistake);
  }
};

/// Where the keys of a table were written. With `extends`, that can be in several files.
class KeyPlaces {
 public:
  KeyPlaces() = default;
  explicit KeyPlaces(const Node& table);

  [[nodiscard]] const Place& of(std::string_view key, const Place& otherwise) const;

 private:
  std::vector<std::pair<std::string, Place>> places_;
};

/// A value on one line, much as TOML has it. With `in_order`, a table's keys are sorted.
[[nodiscard]] std::string spelled(const Node& node, bool in_order = false);

/// The shortest plain digits that give this double back: those typed, up to 15 of them.
[[nodiscard]] std::string spell_float(double value, const Place& place);

[[nodiscard]] Node parse_toml(std::string_view source, const std::string& file);

/// A parameter as it stands or, where it is a string, the JSON in that string.
[[nodiscard]] Node structured(const Node& parameter);

}  // namespace flatproof::spec
