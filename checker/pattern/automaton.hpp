#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "value/bytes.hpp"

namespace flatproof::pattern {

/// A deterministic automaton over code points. Every state but the dead one and the start leads on
/// to some accepted text.
class Automaton {
 public:
  using State = std::uint32_t;
  static constexpr State kDead = 0;
  static constexpr State kStart = 1;

  /// For the characters from `first` up to the next edge's. A state's first edge starts at 0.
  struct Edge {
    char32_t first;
    State to;

    bool operator==(const Edge&) const = default;
  };

  /// Builds the automaton of any machine whose states are values of `Key`. `expand(key, go)` says
  /// whether a state accepts, and calls `go(first, key or nullopt)` for its edges in rising order.
  /// Nothing if that takes more than `most_edges`.
  template <typename Key, typename Expand>
  [[nodiscard]] static std::optional<Automaton> explore(Key start, std::size_t most_edges,
                                                        Expand expand) {
    Automaton automaton;
    std::vector<Key> keys{start};
    absl::flat_hash_map<Key, State> states{{std::move(start), kStart}};
    const auto go = [&](char32_t first, const std::optional<Key>& key) {
      if (!key) return automaton.add_edge({first, kDead});
      const auto [entry, added] = states.try_emplace(*key, to_u32(keys.size()) + kStart);
      if (added) keys.push_back(*key);
      automaton.add_edge({first, entry->second});
    };
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (automaton.edges_.size() > most_edges) return std::nullopt;
      automaton.edges_.push_back({0, kDead});
      automaton.end_state(expand(Key(keys[i]), go));
    }
    return automaton.trimmed();
  }

  [[nodiscard]] std::size_t size() const { return accepting_.size(); }
  [[nodiscard]] std::size_t edge_count() const { return edges_.size(); }
  [[nodiscard]] bool accepts(State state) const { return accepting_[state] != 0; }
  [[nodiscard]] std::span<const Edge> edges(State state) const {
    return {edges_.data() + starts_[state], edges_.data() + starts_[state + 1]};
  }
  [[nodiscard]] State next(State state, char32_t character) const;
  [[nodiscard]] bool matches(std::string_view text) const;

  /// The same language, with states that plainly behave alike made one.
  [[nodiscard]] Automaton merged() const;

 private:
  Automaton() = default;

  void add_edge(Edge edge);
  void end_state(bool accepting);
  [[nodiscard]] Automaton trimmed() const;

  /// Keeps the states that stand for themselves, and sends edges to their targets' stand-ins.
  [[nodiscard]] Automaton with_stand_ins(const std::vector<State>& stand_ins) const;

  std::vector<Edge> edges_{{0, kDead}};
  std::vector<std::uint32_t> starts_{0, 1};  // of each state's edges, and one past the last
  std::vector<std::uint8_t> accepting_{0};
};

}  // namespace flatproof::pattern
