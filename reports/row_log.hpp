#pragma once

#include <map>
#include <set>

#include "engine/checker.hpp"
#include "reports/output.hpp"

namespace flatproof::reports {

/// A CSV line for each row, with what became of it. It hears the findings of one reading of a load
/// on their way to the report, and writes as it watches a second.
class RowLog : public FindingSink, public engine::Observer {
 public:
  RowLog(FindingSink& report, Output& output);

  bool add(const Finding& finding) override;
  [[nodiscard]] bool wants_excerpts() const override { return report_.wants_excerpts(); }

  void take_verdicts(engine::Verdicts verdicts);

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override;
  void unread_row(const engine::File& file, std::uint64_t line) override;

 private:
  struct Noted {
    std::uint32_t file;
    std::uint32_t label;
    std::uint64_t line;

    [[nodiscard]] std::pair<std::uint32_t, std::uint64_t> place() const { return {file, line}; }
  };

  [[nodiscard]] std::uint32_t number_of(const std::string& file);
  [[nodiscard]] std::string findings_on(const std::string& file, std::uint64_t first_line,
                                        std::uint64_t last_line);
  [[nodiscard]] std::string cause_of(std::optional<std::uint64_t> record) const;

  FindingSink& report_;
  Output& output_;
  engine::Verdicts verdicts_;
  Names files_;
  Names labels_;  // "REQUIRED last_name"
  std::map<std::string, std::uint32_t> label_ids_;
  std::set<std::size_t> unwanted_;  // the kinds of which the report has seen enough
  std::vector<Noted> noted_;
  std::map<std::optional<std::uint64_t>, Noted> causes_;  // by record, or for the load as a whole
};

}  // namespace flatproof::reports
