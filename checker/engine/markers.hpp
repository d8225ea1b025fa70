#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/typed_batch.hpp"

namespace flatproof::engine {

/// Says whether a row has a table's marker. This runs once a row on one thread, so a `when` over
/// the row's own columns is evaluated for a whole batch at once, and one over enclosing rows only
/// when those change.
class Markers {
 public:
  /// `links` is what the row in question can see, and is kept up to date by the caller.
  Markers(const File& file, const std::vector<std::uint32_t>& links);

  void start(TypedBatch& typed);

  /// Whether any marker reads the row that this link leads to.
  [[nodiscard]] bool depends_on(std::uint32_t link) const { return depends_on_[link]; }
  void links_changed() { ++version_; }

  [[nodiscard]] bool matches(TableId table, std::uint32_t row) {
    if (!may_match(table, row)) return false;
    return (markers_[table].first_suffices && first_byte(row) != quote_) ||
           matches_fully(table, row);
  }

  /// Whether `matches` would say the same of any row that starts with this one's byte.
  [[nodiscard]] bool is_decided_by_first_byte(TableId table, std::uint32_t row) const {
    return !may_match(table, row) || (markers_[table].first_suffices && first_byte(row) != quote_);
  }

  /// The first variant of `base` whose marker the row has, or else `base`.
  [[nodiscard]] TableId variant_of(TableId base, std::uint32_t row) {
    Marker& marker = markers_[base];
    return marker.variant_version == version_ ? marker.variant : find_variant(base, row);
  }

 private:
  static constexpr int kAnyByte = -1;

  struct Marker {
    int first = kAnyByte;
    bool first_suffices = false;
    bool reads_own_row = false;
    bool reads_links = false;

    std::vector<bool> by_row;  // empty until it is needed in this batch
    std::uint64_t version = 0;
    bool holds = false;  // as of `version`

    bool variants_read_own_row = false;
    std::uint64_t variant_version = 0;
    TableId variant = 0;
  };

  [[nodiscard]] int first_byte(std::uint32_t row) const {
    return to_byte(typed_->batch.buffer[typed_->batch.rows[row].begin]);
  }
  [[nodiscard]] bool may_match(TableId table, std::uint32_t row) const {
    const int wanted = markers_[table].first;
    return wanted == first_byte(row) || wanted == kAnyByte || first_byte(row) == quote_;
  }
  bool matches_fully(TableId id, std::uint32_t row);
  [[nodiscard]] bool starts_with(std::string_view prefix, const read::Row& row) const;
  void evaluate_for_all(TableId table);
  TableId find_variant(TableId base, std::uint32_t row);

  const File& file_;
  const std::vector<std::uint32_t>& links_;
  int quote_ = file_.framing.quote ? to_byte(*file_.framing.quote) : kAnyByte;
  TypedBatch* typed_ = nullptr;
  std::vector<Marker> markers_;
  std::vector<bool> depends_on_;
  std::uint64_t version_ = 1;
  spec::Scratch scratch_;
};

}  // namespace flatproof::engine
