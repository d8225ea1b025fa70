#include "orchestrate/sketch.hpp"

#include <algorithm>

#include "read/plain_reader.hpp"

namespace flatproof::orchestrate {
namespace {

constexpr std::size_t kKeptAtEachEnd = 32;

}  // namespace

Sketch Sketch::of(std::string_view text, const spec::Framing& framing) {
  Sketch sketch;
  for (read::PlainRow row; !text.empty() && read::read_plainly(text, true, framing, row);
       text.remove_prefix(row.extent))
    sketch.add(Lines::Kind::data, text.substr(0, row.size));
  return sketch;
}

void Sketch::add(Lines::Kind kind, std::string_view text, spec::TableId table,
                 bool is_filtered_out) {
  while (true) {
    const std::size_t end = std::min(text.find('\n'), text.find('\r'));
    add_line(text.empty() || end == 0 ? Lines::Kind::empty : kind, text.substr(0, end), table,
             is_filtered_out);
    if (end == std::string_view::npos) return;
    text.remove_prefix(end + (text.substr(end).starts_with("\r\n") ? 2 : 1));
    if (kind != Lines::Kind::heading) kind = Lines::Kind::continued;
  }
}

void Sketch::add_line(Lines::Kind kind, std::string_view text, spec::TableId table,
                      bool is_filtered_out) {
  std::vector<Lines>& room = head_.size() < kKeptAtEachEnd ? head_ : tail_;
  if (++count_ <= 2 * kKeptAtEachEnd)
    return room.push_back({kind, 1, count_, std::string(text), table, is_filtered_out});
  Lines& oldest = tail_[(count_ - 1) % kKeptAtEachEnd];
  const auto alike = std::ranges::find_if(middle_, [&](const Lines& each) {
    return each.kind == oldest.kind && each.is_filtered_out == oldest.is_filtered_out;
  });
  if (alike == middle_.end()) {
    middle_.push_back({oldest.kind, 1, oldest.first, {}, oldest.table, oldest.is_filtered_out});
  } else {
    ++alike->count;
  }
  oldest.kind = kind;
  oldest.first = count_;
  oldest.text = text;
  oldest.table = table;
  oldest.is_filtered_out = is_filtered_out;
}

std::vector<Lines> Sketch::lines() const {
  std::vector<Lines> all = head_;
  all.insert(all.end(), middle_.begin(), middle_.end());
  const auto tail = all.insert(all.end(), tail_.begin(), tail_.end());
  std::ranges::sort(tail, all.end(), {}, &Lines::first);
  return all;
}

}  // namespace flatproof::orchestrate
