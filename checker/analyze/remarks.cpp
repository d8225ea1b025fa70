#include "analyze/remarks.hpp"

#include <algorithm>

#include "value/text.hpp"

namespace flatproof::analyze {
namespace {

bool allows(const spec::Allowance& allowance, const Finding& finding) {
  const auto takes_in = [](const Names& names, const std::string& name) {
    return names.empty() || std::ranges::contains(names, to_lower(name));
  };
  return equal_ignoring_case(allowance.code.scalar, finding.code) &&
         takes_in(allowance.tables, finding.table) && takes_in(allowance.columns, finding.column) &&
         takes_in(allowance.rules, finding.rule);
}

}  // namespace

Finding Remark::finding() const {
  Finding made;
  made.code = code.name;
  made.severity = severity;
  made.wording = {Message("{}", message), help.empty() ? Message() : Message("{}", help)};
  made.file = place.file;
  made.line = place.line;
  made.position = place.column;
  made.spec = place;
  made.table = table;
  made.column = column;
  made.rule = rule;
  made.fix = fix;
  if (example) made.example = Datum(*example, false);
  return made;
}

void Remarks::heed(const spec::Spec& spec) {
  allowances_ = spec.allowances;
  used_.assign(allowances_.size(), false);
}

void Remarks::add(Finding finding) {
  bool is_allowed = false;
  for (std::size_t i = 0; i < allowances_.size(); ++i) {
    if (allows(allowances_[i], finding)) is_allowed = used_[i] = true;
  }
  if (!seen_
           .emplace(finding.code, finding.file, finding.line,
                    finding.wording.message.text(Reveal::values), is_allowed)
           .second)
    return;
  if (is_allowed) {
    ++allowed_;
  } else {
    findings_.push_back(std::move(finding));
  }
}

std::vector<spec::Allowance> Remarks::unused() const {
  std::vector<spec::Allowance> idle;
  for (std::size_t i = 0; i < allowances_.size(); ++i) {
    if (!used_[i]) idle.push_back(allowances_[i]);
  }
  return idle;
}

void Remarks::sort() {
  std::ranges::stable_sort(findings_, {}, [](const Finding& each) {
    return std::tie(each.file, each.line, each.position);
  });
}

Summary Remarks::deliver(FindingSink& sink) const {
  Summary summary;
  std::vector<bool> is_wanted;
  std::map<std::pair<std::string_view, std::string>, std::size_t> kinds;
  for (Finding finding : findings_) {
    // Records that flip are alike, and can be many. Each finding about a spec stands alone.
    finding.kind =
        finding.spec.file.empty()
            ? kinds.try_emplace({finding.code, finding.rule}, is_wanted.size()).first->second
            : is_wanted.size();
    if (finding.kind == is_wanted.size()) is_wanted.push_back(true);
    summary.by_kind.resize(is_wanted.size());
    ++summary.by_kind[finding.kind];
    ++summary.by_code[finding.code];
    summary.count(finding.severity, 1);
    if (is_wanted[finding.kind]) is_wanted[finding.kind] = sink.add(finding);
  }
  summary.figures = {{"notes", std::to_string(summary.notes)},
                     {"allowed", std::to_string(allowed_)}};
  return summary;
}

}  // namespace flatproof::analyze
