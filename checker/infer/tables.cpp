// The start of a row is a marker only if rows that start differently are built differently: they
// have other lengths, or digits where the rest have letters. So rows are grouped by what may be a
// marker, and the largest group takes in all those that are built as it is.
#include "infer/tables.hpp"

#include <algorithm>
#include <map>

#include "infer/rows.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

constexpr std::size_t kMostMarkers = 24;
constexpr std::uint32_t kLastMarkerOffset = 24;
constexpr std::size_t kFillerMarkerSize = 10;

/// One letter counts only by itself: `D1005` and `t.lee` are data.
bool is_control_word(std::string_view marker) {
  return has_word(marker,
                  "hd hdr head header tr trl tlr trailer ftr footer total totals sum count end eof "
                  "dtl det detail batch control") ||
         (marker.size() == 1 && has_word(marker, "h t f d"));
}

enum : std::uint8_t { kDigits = 1, kLetters = 2, kBlank = 4 };

struct Group {
  std::string marker;
  std::vector<const Row*> rows{};
  std::vector<std::uint8_t> classes{};  // that its rows have, by position
  std::size_t narrowest = SIZE_MAX;
  std::size_t markers = 1;
  bool is_edge = false;  // the first row or the last, alone
  bool is_filler = false;

  [[nodiscard]] std::uint8_t at(std::size_t position) const {
    const std::uint8_t missing = position >= narrowest ? kBlank : 0;
    return missing | (position < classes.size() ? classes[position] : 0);
  }

  void add(const Row& row) {
    rows.push_back(&row);
    narrowest = std::min(narrowest, row.width());
    classes.resize(std::max(classes.size(), row.width()));
    for (std::size_t i = 0; i < row.units.size(); ++i) {
      const char kind = class_of(row.units[i]);
      classes[i] |= kind == ' ' ? kBlank : (kind == 'A' ? kLetters : kDigits);
    }
    for (std::size_t i = 0; i < row.fields.size(); ++i)
      classes[i] |=
          is_blank(row.fields[i]) ? kBlank : (is_figure(row.fields[i]) ? kDigits : kLetters);
  }

  void take_in(const Group& other) {
    rows.insert(rows.end(), other.rows.begin(), other.rows.end());
    narrowest = std::min(narrowest, other.narrowest);
    classes.resize(std::max(classes.size(), other.classes.size()));
    for (std::size_t i = 0; i < other.classes.size(); ++i) classes[i] |= other.classes[i];
    markers += other.marker != marker ? 1 : 0;
  }
};

/// Positions at which two groups have no class in common.
struct Clash {
  std::size_t digits_and_letters = 0;
  std::size_t digits_and_blanks = 0;
  std::size_t letters_and_blanks = 0;
  bool of_widths = false;
};

Clash clash_of(const Group& one, const Group& other, spec::Span marker) {
  Clash clash;
  const auto is_even = [](const Group& group) { return group.narrowest == group.classes.size(); };
  clash.of_widths = is_even(one) && is_even(other) && one.narrowest != other.narrowest;
  for (std::size_t i = 0; i < std::max(one.classes.size(), other.classes.size()); ++i) {
    if ((i >= marker.offset && i < marker.end()) || (one.at(i) & other.at(i)) != 0) continue;
    const unsigned both = (one.at(i) | other.at(i)) & (kDigits | kLetters);
    const bool has_blank_side = one.at(i) == kBlank || other.at(i) == kBlank;
    ++(!has_blank_side ? clash.digits_and_letters
                       : (both == kDigits ? clash.digits_and_blanks : clash.letters_and_blanks));
  }
  return clash;
}

class Sorter {
 public:
  Sorter(const Draft& draft, spec::Span marker) : draft_(draft), marker_(marker) {
    std::vector<Group> groups = group_by_marker();
    has_few_markers_ = groups.size() <= kMostMarkers;
    const auto largest = std::ranges::max_element(groups, {}, [](const Group& group) {
      return group.is_filler ? 0 : 2 * group.rows.size() + (group.is_edge ? 0 : 1);
    });
    body_ = std::move(*largest);
    groups.erase(largest);
    // The edges are judged last, against all that the body can look like.
    for (const bool edges : {false, true}) {
      while (std::erase_if(groups, [&](const Group& group) {
               if ((group.is_edge && !edges) || stands_apart(group)) return false;
               body_.take_in(group);
               return true;
             }) > 0) {
      }
    }
    for (Group& group : groups) add_other(std::move(group));
  }

  [[nodiscard]] std::size_t size() const { return others_.size() + 1; }
  [[nodiscard]] bool marks_all() const {
    return !others_.empty() && body_.markers == 1 && !body_.marker.empty() &&
           (draft_.is_fixed() || is_likely_marker(body_));
  }

  [[nodiscard]] bool repeats_a_marker() const {
    return std::ranges::any_of(others_, [&](const Group& one) {
      return std::ranges::count(others_, one.marker, &Group::marker) > 1;
    });
  }

  /// Whether two tables start alike, and differ in little but where they have blanks.
  [[nodiscard]] bool splits_hairs() const {
    const auto are_alike = [&](const Group& one, const Group& other) {
      return marker_.width > 1 && !one.is_edge && !other.is_edge && !one.is_filler &&
             !other.is_filler && one.marker.starts_with(other.marker.substr(0, 1)) &&
             !differs(clash_of(one, other, marker_), false);
    };
    return std::ranges::any_of(others_, [&](const Group& one) {
      return are_alike(one, body_) || std::any_of(others_.data(), &one, [&](const Group& other) {
               return are_alike(one, other);
             });
    });
  }

  [[nodiscard]] std::vector<Table> tables() const {
    std::vector<Table> all{{.marker = marks_all() ? body_.marker : "", .rows = body_.rows}};
    for (const Group& group : others_)
      all.push_back({.marker = group.marker, .is_filler = group.is_filler, .rows = group.rows});
    for (Table& table : all) {
      table.marker_at = table.is_filler ? spec::Span{0, kFillerMarkerSize} : marker_;
      std::ranges::sort(table.rows);
    }
    std::ranges::sort(all, {}, [](const Table& table) { return table.rows[0]; });
    return all;
  }

 private:
  /// Empty if it cannot be one.
  [[nodiscard]] std::string marker_of(const Row& row) const {
    const std::string_view text = row.at(marker_);
    if (draft_.is_fixed() && text.size() < marker_.width) return {};
    const auto is_plain = [&](char c) {
      return to_byte(c) > ' ' && to_byte(c) < 0x7F && (draft_.is_fixed() ? c != '\'' : c != '"');
    };
    return text.size() <= kLongestMarker && std::ranges::all_of(text, is_plain) ? std::string(text)
                                                                                : "";
  }

  [[nodiscard]] std::vector<Group> group_by_marker() const {
    std::map<std::pair<std::string, int>, Group> by_marker;
    for (const Row& row : draft_.rows) {
      const bool is_filler = row.units.size() > kFillerMarkerSize &&
                             row.units.find_first_not_of('9') == std::string::npos;
      const int edge = &row == draft_.rows.data() ? 1 : (&row == &draft_.rows.back() ? 2 : 0);
      const std::string marker = is_filler ? std::string(kFillerMarkerSize, '9') : marker_of(row);
      Group& group =
          by_marker.try_emplace({marker, is_filler ? 0 : edge}, Group{marker}).first->second;
      group.is_filler = is_filler;
      group.is_edge = edge != 0 && !is_filler;
      group.add(row);
    }
    std::vector<Group> groups;
    groups.reserve(by_marker.size());
    for (auto& [key, group] : by_marker) groups.push_back(std::move(group));
    return groups;
  }

  [[nodiscard]] bool differs(const Clash& clash, bool counts_blanks) const {
    const std::size_t blanks = counts_blanks ? clash.digits_and_blanks : 0;
    return clash.of_widths || clash.digits_and_letters >= (draft_.is_fixed() ? 3 : 1) ||
           clash.digits_and_letters + blanks >= (draft_.is_fixed() ? 4 : 2);
  }

  /// A marker goes into the draft, so a whole field must not be someone's name or number.
  [[nodiscard]] bool is_likely_marker(const Group& group) const {
    if (is_control_word(group.marker)) return true;
    return !draft_.framing.header_row && group.marker == to_upper(group.marker) &&
           (group.marker.size() <= 3 ||
            (group.rows.size() > 2 && has_few_markers_ && !is_figure(group.marker)));
  }

  [[nodiscard]] bool stands_apart(const Group& group) const {
    if (group.is_filler) return true;
    if (!draft_.is_fixed() && !is_likely_marker(group)) return false;
    const bool has_marked_body = has_few_markers_ && body_.markers <= 2;
    if (group.marker.empty() && !(group.is_edge && draft_.is_fixed())) return false;
    const Clash clash = clash_of(group, body_, marker_);
    if (!group.is_edge) {
      if (has_marked_body) return differs(clash, true);
      return group.rows.size() > 1 && is_uniform(group) && differs(clash, false);
    }
    const std::size_t any =
        clash.digits_and_letters + clash.digits_and_blanks + clash.letters_and_blanks;
    if (has_marked_body && body_.markers == 1 && group.marker != body_.marker &&
        !is_figure(group.marker))
      return any > 0 || clash.of_widths || is_control_word(group.marker);
    // The last of some sorted numbers can start with another digit.
    if (has_marked_body && group.marker != body_.marker)
      return differs(clash, true) ||
             (body_.rows.size() >= 10 && any > 1 && any > clash.letters_and_blanks);
    // A last row that is merely short is damage, and its first field is data.
    if (!draft_.is_fixed())
      return is_control_word(group.marker) &&
             (any > 0 || clash.of_widths || body_.at(0) == kDigits ||
              (group.marker.size() == 3 && group.marker == to_upper(group.marker)));
    return differs(clash, true);
  }

  /// Data can differ from the rest by chance, but then its rows differ among themselves too.
  [[nodiscard]] static bool is_uniform(const Group& group) {
    return group.marker.size() <= 3 && group.narrowest == group.classes.size();
  }

  void add_other(Group group) {
    const auto same = std::ranges::find(others_, group.marker, &Group::marker);
    if (same == others_.end() || differs(clash_of(group, *same, marker_), false)) {
      others_.push_back(std::move(group));
    } else {
      same->take_in(group);
      same->is_edge = false;
    }
  }

  const Draft& draft_;
  spec::Span marker_;
  bool has_few_markers_ = false;
  Group body_;
  std::vector<Group> others_;
};

/// `H`, `D` and `T` become `HDR`, `DTL` and `TRL`; `1`, `2` and `9` become `10`, `20` and `90`.
void lengthen_markers(std::vector<Table>& tables) {
  constexpr std::uint32_t kLongest = 3;
  const auto next_of = [](const Table& table) {
    const std::vector<std::string_view> all = table.fields({table.marker_at.end(), 1});
    const bool is_constant = std::ranges::count(all, all[0]) == std::ssize(all);
    return is_constant && !all[0].empty() ? all[0][0] : ' ';
  };
  const auto goes_on = [&](const Table& table) {
    if (table.marker.empty() || table.is_filler) return true;
    const char next = next_of(table);
    if (is_digit(table.marker[0]))
      return table.marker.size() == 1 && next == next_of(tables[0]) && is_digit(next);
    return table.marker.size() < kLongest && next >= 'A' && next <= 'Z';
  };
  while (std::ranges::any_of(tables,
                             [](auto& each) { return !each.marker.empty() && !each.is_filler; }) &&
         std::ranges::all_of(tables, goes_on)) {
    std::string nexts;
    for (const Table& table : tables) nexts += next_of(table);
    for (std::size_t i = 0; i < tables.size(); ++i) {
      if (tables[i].marker.empty() || tables[i].is_filler) continue;
      tables[i].marker += nexts[i];
      ++tables[i].marker_at.width;
    }
  }
}

}  // namespace

void find_tables(Draft& draft) {
  if (draft.rows.size() < 3) {
    draft.tables = {{.rows = pointers_to(draft.rows)}};
    return;
  }
  std::optional<Sorter> best(std::in_place, draft, spec::Span{0, 1});
  const auto try_marker = [&](spec::Span span) {
    Sorter other(draft, span);
    const bool is_finer =
        other.size() > best->size() ||
        (other.size() == best->size() && (!best->marks_all() || best->repeats_a_marker()) &&
         span.offset == 0 && span.width == 2 && is_figure(draft.rows[0].at(span)));
    if (other.marks_all() && is_finer && !other.splits_hairs()) best.emplace(std::move(other));
  };
  if (draft.is_fixed()) {
    for (std::uint32_t width = 2; width <= 4; ++width) try_marker({0, width});
    // A few rows differ somewhere by chance.
    const std::uint32_t last = draft.rows.size() < 5 ? 0 : kLastMarkerOffset;
    for (std::uint32_t offset = 1; offset <= last && !best->marks_all(); ++offset)
      try_marker({offset, 1});
  }
  draft.tables = best->tables();
  if (draft.is_fixed() && draft.tables[0].marker_at.offset == 0) lengthen_markers(draft.tables);
}

}  // namespace flatproof::infer
