#include <fmt/format.h>

#include "reports/report.hpp"
#include "value/json_text.hpp"
#include "value/phrase.hpp"

namespace flatproof::reports {
namespace {

std::string figures_of_maps(const Summary& summary) {
  Names maps;
  for (const MapCount& map : summary.maps)
    maps.push_back(fmt::format(R"({{"name": {}, "size": {}, "unmapped": {}, "near_misses": {}}})",
                               in_quotes(map.name), map.size, map.unmapped, map.near_misses));
  return fmt::format(", \"notes\": {}, \"skipped_records\": {},\n  \"maps\": [{}]", summary.notes,
                     summary.skipped_records, fmt::join(maps, ", "));
}

class JsonReport : public Report {
 public:
  JsonReport(Output& output, const Style& style) : output_(output), most_(style.max_findings) {
    output_.write("{\"version\": 1,\n \"findings\": [");
  }

  bool add(const Finding& finding) override {
    if (listed_ == most_) return false;
    out_ = listed_++ == 0 ? "\n  " : ",\n  ";
    text("{\"code\": ", finding.code);
    text(", \"severity\": ", name_of(finding.severity));
    text(", \"message\": ", finding.wording.message.text(Reveal::values));
    text(", \"file\": ", finding.file);
    number(", \"line\": ", finding.line);
    number(", \"position\": ", finding.position);
    text(", \"table\": ", finding.table);
    number(", \"row\": ", finding.row);
    text(", \"column\": ", finding.column);
    datum(", \"record\": ", finding.record);
    datum(", \"value\": ", finding.value);
    text(", \"rule\": ", finding.rule);
    text(R"(, "spec": {"file": )", finding.spec.file);
    number(", \"line\": ", finding.spec.line);
    text("}, \"help\": ", finding.wording.help.text(Reveal::values));
    if (finding.example) datum(", \"example\": ", finding.example);
    if (!finding.fix.empty()) text(", \"fix\": ", finding.fix);
    if (!finding.category.empty()) text(", \"category\": ", finding.category);
    out_ += '}';
    output_.write(out_);
    return true;
  }

  void finish(const Summary& summary) override {
    std::string sections;
    for (const auto& [name, value] : summary.sections)
      sections += fmt::format(",\n \"{}\": {}", name, value);
    std::string figures;
    for (const auto& [name, value] : summary.figures)
      figures += fmt::format(", \"{}\": {}", name, value);
    if (summary.totals_not_compared > 0)
      figures += fmt::format(", \"totals_not_compared\": {}", summary.totals_not_compared);
    if (!summary.maps.empty()) figures += figures_of_maps(summary);
    std::vector<std::string> counts;
    counts.reserve(summary.by_code.size());
    for (const auto& [code, count] : summary.by_code)
      counts.push_back(fmt::format("\"{}\": {}", code, count));
    output_.write(fmt::format(
        "{}]{},\n \"summary\": {{\"files\": {}, \"rows\": {}, \"skipped\": {}, \"records\": {}, "
        "\"ready\": {}, "
        "\"waiting\": {}, \"errors\": {}, \"warnings\": {}, \"omitted\": {}{},\n  \"by_code\": "
        "{{{}}}}}}}\n",
        listed_ > 0 ? "\n " : "", sections, summary.files, summary.rows, summary.skipped,
        summary.records, summary.ready(), summary.waiting, summary.errors, summary.warnings,
        summary.findings() - listed_, figures, fmt::join(counts, ", ")));
  }

 private:
  // What does not apply to a finding is null.
  void text(std::string_view key, std::string_view value) {
    out_ += key;
    if (value.empty()) {
      out_ += "null";
    } else {
      append_json(out_, value);
    }
  }

  void number(std::string_view key, std::uint64_t value) {
    out_ += key;
    out_ += value == 0 ? "null" : fmt::format_int(value).c_str();
  }

  void datum(std::string_view key, const std::optional<Datum>& value) {
    if (!value) return text(key, {});
    out_ += key;
    append_json(out_, value->text(Reveal::values));
  }

  Output& output_;
  std::uint64_t most_;
  std::uint64_t listed_ = 0;
  std::string out_;
};

}  // namespace

std::unique_ptr<Report> json_report(Output& output, const Style& style) {
  return std::make_unique<JsonReport>(output, style);
}

}  // namespace flatproof::reports
