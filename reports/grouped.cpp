#include "reports/grouped.hpp"

#include <algorithm>
#include <filesystem>

#include "value/text.hpp"

namespace flatproof::reports {

bool GroupedReport::add(const Finding& finding) {
  if (taken_ == style_.max_findings) return false;
  ++taken_;
  const auto [entry, is_new] = group_of_kind_.try_emplace(finding.kind, groups_.size());
  Group& group = is_new ? groups_.emplace_back() : groups_[entry->second];
  group.push_back(finding);
  return group.size() < most_each_ && taken_ < most_;
}

std::vector<const Finding*> GroupedReport::fairly_chosen(std::size_t most) const {
  std::vector<std::pair<std::size_t, const Finding*>> ranked;
  for (const Group& group : groups_) {
    for (std::size_t rank = 0; rank < group.size(); ++rank) ranked.emplace_back(rank, &group[rank]);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& each) {
    return std::pair(-static_cast<int>(each.second->severity), each.first);
  });
  std::vector<const Finding*> chosen(std::min(most, ranked.size()));
  for (std::size_t i = 0; i < chosen.size(); ++i) chosen[i] = ranked[i].second;
  return chosen;
}

std::string place_of(const Finding& finding) {
  std::string place = finding.file;
  if (finding.line > 0) place += fmt::format(":{}", finding.line);
  if (finding.line > 0 && finding.position > 0) place += fmt::format(":{}", finding.position);
  return printable(place);
}

std::string title_of(const Finding& finding) {
  const std::string subject =
      finding.table + (finding.table.empty() || finding.column.empty() ? "" : ".") + finding.column;
  return printable(fmt::format("{}{}{}", finding.code, subject.empty() ? "" : " in ", subject));
}

std::string shown(const Message& message, Reveal reveal) {
  return printable(message.text(reveal)) +
         (message.text(reveal) == message.text(Reveal::values) ? "" : " (values as shapes)");
}

std::string account_of(const Finding& finding, Reveal reveal) {
  std::string text = shown(finding.wording.message, reveal);
  const auto add = [&](const char* label, const std::string& part) {
    if (!part.empty()) text += fmt::format("\n{}: {}", label, printable(part));
  };
  add("help", shown(finding.wording.help, reveal));
  add("example", finding.example ? finding.example->text(reveal) : "");
  add("write", finding.fix);
  return text;
}

std::string path_in_checkout(const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path whole = fs::absolute(path.empty() ? "." : path).lexically_normal();
  const fs::path relative = whole.lexically_relative(fs::current_path());
  return relative.empty() || *relative.begin() == ".." ? whole : relative;
}

}  // namespace flatproof::reports
