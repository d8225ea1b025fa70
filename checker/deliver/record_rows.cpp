#include "deliver/record_rows.hpp"

#include <algorithm>

namespace flatproof::deliver {

void RecordRows::row(const engine::Work& work, std::uint32_t index,
                     std::optional<std::uint64_t> record) {
  if (!record) return;
  // Records are numbered in the order of their first rows.
  const bool is_first = *record >= records_;
  if (is_first) records_ = *record + 1;
  visit({work.typed, index}, {*record, rows_++, is_first});
  for (const auto& embedded : work.embedded) {
    if (!embedded) continue;
    const auto& hosts = embedded->typed.host_rows;
    for (auto at = std::ranges::lower_bound(hosts, index); at != hosts.end() && *at == index; ++at)
      visit({embedded->typed, to_u32(at - hosts.begin())}, {*record, rows_++, false});
  }
}

}  // namespace flatproof::deliver
