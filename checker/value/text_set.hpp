#pragma once

#include <algorithm>
#include <forward_list>
#include <string>
#include <string_view>
#include <vector>

#include <absl/container/flat_hash_set.h>

#include "value/key.hpp"
#include "value/normalise.hpp"

namespace flatproof {

/// The values of a list or of an extract's column.
class TextSet {
 public:
  TextSet() = default;
  TextSet(const TextSet&) = delete;
  TextSet& operator=(const TextSet&) = delete;
  ~TextSet() = default;

  void insert(std::string_view text) {
    const Key key(text);
    if (!contains(key)) keys_.insert(key.is_view() ? Key(long_texts_.emplace_front(text)) : key);
  }

  [[nodiscard]] bool contains(const Key& key) const { return keys_.contains(key); }
  [[nodiscard]] std::size_t size() const { return keys_.size(); }

  [[nodiscard]] std::vector<std::string> sorted() const {
    std::vector<std::string> texts = in_any_order();
    std::ranges::sort(texts);
    return texts;
  }

  [[nodiscard]] const NearMisses& near_misses() const { return near_misses_; }

 private:
  [[nodiscard]] std::vector<std::string> in_any_order() const {
    std::vector<std::string> texts;
    texts.reserve(size());
    for (const Key& key : keys_) texts.emplace_back(key.text());
    return texts;
  }

  absl::flat_hash_set<Key, Key::Hash> keys_;
  std::forward_list<std::string> long_texts_;
  NearMisses near_misses_{[this] { return in_any_order(); }};
};

}  // namespace flatproof
