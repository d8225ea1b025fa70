// Tables that only ever open or close a stretch of rows are peeled off its ends. What is left is
// split at the table that starts it, and the pieces are peeled in turn.
#include <algorithm>
#include <map>
#include <set>

#include "infer/names.hpp"
#include "infer/tables.hpp"

namespace flatproof::infer {
namespace {

using Stretch = Part::Stretch;
using Stretches = std::vector<Stretch>;

constexpr int kDeepest = 6;

class Orderer {
 public:
  explicit Orderer(const Draft& draft) : tables_(draft.rows.size()) {
    for (std::size_t id = 0; id < draft.tables.size(); ++id) {
      for (const Row* row : draft.tables[id].rows) tables_[row - draft.rows.data()] = id;
    }
    splice(draft.rows);
  }

  [[nodiscard]] Part sequence(Stretches stretches, int depth = 0) const {
    Part whole{.instances = stretches};
    std::vector<Part> closing;
    while (peel(stretches, true, whole.parts) || peel(stretches, false, closing)) {
    }
    if (!tables_in(stretches).empty()) whole.parts.push_back(repetition(stretches, depth));
    whole.parts.insert(whole.parts.end(), closing.rbegin(), closing.rend());
    return whole;
  }

 private:
  /// Rows on the two sides of a gap were never neighbours. So those after it pass for rows of the
  /// table before it, until that table comes again.
  void splice(const std::vector<Row>& rows) {
    for (std::size_t first = 1; first < rows.size(); ++first) {
      if (!rows[first].follows_gap) continue;
      std::size_t again = first;
      while (again < rows.size() && tables_[again] != tables_[first - 1]) ++again;
      if (again < rows.size()) std::fill(&tables_[first], &tables_[again], tables_[again]);
    }
  }

  [[nodiscard]] std::set<std::size_t> tables_in(const Stretches& stretches) const {
    std::set<std::size_t> found;
    for (const auto [begin, end] : stretches)
      found.insert(tables_.data() + begin, tables_.data() + end);
    return found;
  }

  [[nodiscard]] std::size_t end_of(Stretch stretch, bool at_front) const {
    return tables_[at_front ? stretch.begin : stretch.end - 1];
  }

  bool peel(Stretches& stretches, bool at_front, std::vector<Part>& parts) const {
    std::set<std::size_t> outermost;
    for (const Stretch stretch : stretches) {
      if (stretch.begin < stretch.end) outermost.insert(end_of(stretch, at_front));
    }
    for (const std::size_t table : outermost) {
      Part part{.table = table};
      Stretches rest = stretches;
      for (Stretch& stretch : rest) {
        std::size_t count = 0;
        for (; stretch.begin < stretch.end && end_of(stretch, at_front) == table; ++count)
          at_front ? ++stretch.begin : --stretch.end;
        part.may_be_absent |= count == 0;
        part.repeats |= count > 1;
      }
      if (tables_in(rest).contains(table)) continue;
      stretches = std::move(rest);
      parts.push_back(std::move(part));
      return true;
    }
    return false;
  }

  [[nodiscard]] Part repetition(Stretches stretches, int depth) const {
    const bool may_be_absent =
        std::erase_if(stretches, [](Stretch each) { return each.begin == each.end; }) > 0;
    const std::size_t opener = tables_[stretches[0].begin];
    Part part{.is_choice = true};
    for (const std::size_t table : tables_in(stretches)) part.parts.push_back({.table = table});
    if (depth < kDeepest &&
        std::ranges::all_of(
            stretches, [&](Stretch each) { return tables_[each.begin] == opener; })) {
      Stretches pieces;
      for (const auto [begin, end] : stretches) {
        for (std::size_t row = begin; row < end; ++row) {
          if (tables_[row] == opener) pieces.push_back({row, row});
          ++pieces.back().end;
        }
      }
      part = sequence(pieces, depth + 1);
    }
    part.repeats = true;
    part.may_be_absent = may_be_absent;
    return part;
  }

  std::vector<std::size_t> tables_;  // by row
};

/// The part that closes a sequence, if it is one row.
Part* closer_of(const Draft& draft, Part& sequence) {
  auto last = sequence.parts.rbegin();
  if (last->parts.empty() && draft.tables[last->table].is_filler && sequence.parts.size() > 1)
    ++last;
  return !sequence.is_choice && last->is_one_row() && &*last != sequence.parts.data() ? &*last
                                                                                      : nullptr;
}

/// Two opening rows and two closing ones are a file with one batch in it.
bool find_only_batch(Draft& draft) {
  std::vector<Part>& parts = draft.structure.parts;
  const Part* closer = closer_of(draft, draft.structure);
  const std::ptrdiff_t last = closer != nullptr ? closer - parts.data() : 0;
  if (last < 4 || !parts[0].is_one_row() || !parts[1].is_one_row() || !parts[last - 1].is_one_row())
    return false;
  const auto index_of = [&](const Part& part) {
    return static_cast<std::size_t>(draft.tables[part.table].rows[0] - draft.rows.data());
  };
  parts[1] = {.parts = {parts.begin() + 1, parts.begin() + last},
              .repeats = true,
              .instances = {{index_of(parts[1]), index_of(*closer)}}};
  parts.erase(parts.begin() + 2, parts.begin() + last);
  return true;
}

void name_ends(Draft& draft, Part& sequence, Namer& namer, int depth) {
  Part* closer = closer_of(draft, sequence);
  const bool is_batch = closer != nullptr && sequence.parts.size() > 2;
  if (depth > 0 && is_batch) sequence.name = namer.name(depth == 1 ? "batch" : "group", "");
  if (depth == 0 || is_batch) {
    if (sequence.parts.size() > 1 && sequence.parts[0].is_one_row())
      draft.tables[sequence.parts[0].table].name = namer.name(sequence.name + " header", "");
    if (closer != nullptr)
      draft.tables[closer->table].name = namer.name(sequence.name + " trailer", "");
  }
  for (Part& part : sequence.parts) {
    if (!part.parts.empty()) name_ends(draft, part, namer, depth + 1);
  }
}

}  // namespace

void find_structure(Draft& draft) {
  draft.structure = Orderer(draft).sequence({{0, draft.rows.size()}});
  std::vector<Part>& parts = draft.structure.parts;
  if (parts.empty()) parts.emplace_back();
  for (Part& part : parts) {
    if (part.parts.empty() && draft.tables[part.table].is_filler)
      part.repeats = part.may_be_absent = true;
  }
  // Even a sample of one record is of a file that can have more.
  const auto is_data = [](const Part& part) { return part.repeats && !part.may_be_absent; };
  if (std::ranges::none_of(parts, is_data))
    parts[(parts.size() - (parts.back().repeats ? 1 : 0)) / 2].repeats = true;

  if (find_only_batch(draft))
    draft.doubts.emplace_back("the sample has only one batch, so it may be no batch at all");

  Namer namer;
  name_ends(draft, draft.structure, namer, 0);
  std::vector<Table*> unnamed;
  for (Table& table : draft.tables) {
    if (table.is_filler) table.name = namer.name(draft.is_fixed() ? "filler" : "footer", "");
    if (table.name.empty()) unnamed.push_back(&table);
  }
  for (Table* table : unnamed) {
    const bool is_plain = unnamed.size() == 1 || table->marker.empty();
    table->name = namer.name(is_plain ? "detail" : "detail " + table->marker, "");
  }
  if (unnamed.size() > 1)
    draft.doubts.emplace_back("`structure` allows only the order that the sample shows");
}

}  // namespace flatproof::infer
