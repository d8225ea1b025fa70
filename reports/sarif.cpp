#include <algorithm>

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "checks/registry.hpp"
#include "reports/grouped.hpp"
#include "reports/verdict.hpp"
#include "value/json_text.hpp"

namespace flatproof::reports {
namespace {

/// GitHub keeps no more. At a few hundred bytes each, they are also far below its 10 MB.
constexpr std::size_t kMostResults = 5000;

std::string uri_of(const std::string& file) {
  const std::string path = path_in_checkout(file);
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const bool is_plain = absl::ascii_isalnum(to_byte(c)) || std::string_view("/-._~").contains(c);
    uri += is_plain ? std::string(1, c) : fmt::format("%{:02X}", to_byte(c));
  }
  return uri;
}

std::string location_of(const std::string& file, std::uint64_t line, std::uint64_t column) {
  return fmt::format(
      R"("physicalLocation": {{"artifactLocation": {{"uri": "{}"}}, "region": {{"startLine": {}, "startColumn": {}}}}})",
      uri_of(file), std::max<std::uint64_t>(line, 1), std::max<std::uint64_t>(column, 1));
}

/// Brackets would make a link of the user's text.
std::string message_of(const std::string& text) {
  return fmt::format(R"({{"text": {}}})",
                     in_quotes(absl::StrReplaceAll(text, {{"[", "\\["}, {"]", "\\]"}})));
}

/// FNV-1a, which unlike `std::hash` is the same in every build.
std::uint64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) hash = (hash ^ to_byte(c)) * 0x100000001B3;
  return hash;
}

std::string rule_of(std::string_view name) {
  const Code& code = checks::code_named(name);
  return fmt::format(
      R"({{"id": "{0}", "shortDescription": {{"text": {1}}}, "fullDescription": {{"text": {2}}}, "help": {{"text": {2}}}}})",
      name, in_quotes(code.summary), in_quotes(code.explanation));
}

class SarifReport : public GroupedReport {
 public:
  SarifReport(Output& output, const Style& style)
      : GroupedReport(style, kMostResults, kMostResults), output_(output) {}

  void finish(const Summary& summary) override {
    Names results;
    for (const Finding* finding : fairly_chosen(kMostResults))
      results.push_back("\n  " + result_of(*finding));
    Names rules;
    for (const std::string_view code : codes_) rules.push_back("\n  " + rule_of(code));
    std::string verdict = verdict_of(summary);
    if (summary.findings() > results.size())
      verdict += fmt::format("The results leave out {}\n",
                             counted(summary.findings() - results.size(), "finding"));
    verdict.pop_back();

    output_.write(fmt::format(
        R"({{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{{
 "tool": {{"driver": {{"name": "flatproof", "version": "{}", "rules": [{}]}}}},
 "columnKind": "unicodeCodePoints",
 "invocations": [{{"executionSuccessful": true, "toolExecutionNotifications": [{{"level": "note", "message": {}}}]}}],
 "results": [{}]}}]}}
)",
        FLATPROOF_VERSION, fmt::join(rules, ","), message_of(verdict), fmt::join(results, ",")));
  }

 private:
  std::string result_of(const Finding& finding) {
    const auto index = std::ranges::find(codes_, finding.code) - codes_.begin();
    if (index == std::ssize(codes_)) codes_.push_back(finding.code);

    // With no line, so that it outlasts edits above it, and no value, which could be guessed from a
    // hash.
    const std::uint64_t hash = stable_hash(
        fmt::format("{}\n{}\n{}", title_of(finding), uri_of(finding.file), finding.rule));
    const bool has_spec = !finding.spec.file.empty() && finding.spec.file != finding.file;
    return fmt::format(
        R"({{"ruleId": "{}", "ruleIndex": {}, "level": "{}", "message": {}, "locations": [{{{}}}]{}, "partialFingerprints": {{"primaryLocationLineHash": "{:016x}:{}"}}}})",
        finding.code, index, name_of(finding.severity),
        message_of(account_of(finding, style().reveal)),
        location_of(finding.file, finding.line, finding.position),
        has_spec
            ? fmt::format(
                  R"(, "relatedLocations": [{{"id": 1, {}, "message": {{"text": "the spec"}}}}])",
                  location_of(finding.spec.file, finding.spec.line, finding.spec.column))
            : "",
        hash, ++repeats_[hash]);
  }

  Output& output_;
  std::vector<std::string_view> codes_;
  std::map<std::uint64_t, std::size_t> repeats_;
};

}  // namespace

std::unique_ptr<Report> sarif_report(Output& output, const Style& style) {
  return std::make_unique<SarifReport>(output, style);
}

}  // namespace flatproof::reports
