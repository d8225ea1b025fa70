#include "fuzz/loaded.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "compose/copy_row.hpp"
#include "compose/split.hpp"

namespace flatproof::fuzz {

Names Loaded::content() const {
  std::map<std::uint64_t, std::multiset<std::string>> by_record;
  Names content;
  for (std::size_t file = 0; file < rows.size(); ++file) {
    for (std::size_t i = 0; i < rows[file].size(); ++i) {
      const write::Row& row = rows[file][i];
      std::string text = fmt::format("{} {}", row.table, fmt::join(row.fields, "\xFF"));
      for (const write::Row& inner : row.inner)
        text += fmt::format("\xFE{}", fmt::join(inner.fields, "\xFF"));
      if (const auto record = records[file][i]) {
        by_record[*record].insert(text);
      } else {
        content.push_back(text);
      }
    }
  }
  for (const auto& [record, texts] : by_record)
    content.push_back(fmt::to_string(fmt::join(texts, "\xFD")));
  std::ranges::sort(content);
  return content;
}

void Loader::row(const engine::Work& work, std::uint32_t index,
                 std::optional<std::uint64_t> record) {
  const spec::LayoutId layout = work.file().layout_id;
  write::Row& row = loaded_.rows[layout].emplace_back(compose::copy_row(work, index));
  row.written.reset();
  loaded_.lines[layout].push_back(work.typed.batch.line(work.typed.batch.rows[index]));
  loaded_.records[layout].push_back(record);
}

const Loaded& Loader::read(const Names& files) {
  loaded_ = {};
  loaded_.rows.resize(files.size());
  loaded_.lines.resize(files.size());
  loaded_.records.resize(files.size());
  for (const Finding& finding : judge_.findings_in(files))
    (finding.rule == "reader" ? loaded_.reader_findings : loaded_.findings).push_back(finding);
  return loaded_;
}

compose::Load Loader::without(const Names& files, const engine::Verdicts& drops) {
  std::vector<engine::Input> load;
  for (const std::string& bytes : files) load.push_back({"", read::open_memory(bytes)});
  return read(keep_records(plan_, load, drops)).rows;
}

Names keep_records(const plan::Plan& plan, std::span<engine::Input> load,
                   const engine::Verdicts& drops) {
  Names kept(load.size());
  std::vector<compose::Destinations> destinations;
  for (std::string& file : kept)
    destinations.push_back(
        {[&file](std::string_view bytes) { file += bytes; }, [](std::string_view) {}});
  const auto splitter = compose::splitter(drops, destinations);
  NoFindings ignored;
  engine::Checker(plan, ignored, {.observer = splitter.get()}).check(load);
  return kept;
}

}  // namespace flatproof::fuzz
