#pragma once

#include <functional>
#include <map>

#include "deliver/record_rows.hpp"
#include "deliver/sender.hpp"

namespace flatproof::deliver {

/// The four kinds of finding that a person can act on.
inline constexpr std::array<std::string_view, 4> kCategories{"checked here", "Workday rejected",
                                                             "Workday warning", "connection"};

[[nodiscard]] std::string_view category_of(std::string_view code);

/// Watches a load being read again, and puts each problem of sending on its cell.
class Outcomes : public RecordRows {
 public:
  /// Gets each record's result, and a finding that has nothing but the place of its first row.
  using RecordSink = std::function<void(std::uint64_t number, const Result&, const Finding& place)>;

  /// Findings go to `sink`, and are counted into `summary`, whose kinds they follow.
  Outcomes(const plan::Plan& plan, FindingSink& sink, Summary& summary, RecordSink records)
      : plan_(plan), sink_(sink), summary_(summary), on_record_(std::move(records)) {}

  /// `results` must last while their load is read.
  void start(const std::vector<Result>& results) {
    start_load();
    results_ = &results;
  }

 private:
  struct Kind {
    std::size_t id;
    bool is_wanted = true;
  };

  void visit(const engine::RowView& view, const Position& position) override;
  void report(const engine::RowView& view, std::uint64_t record, const Problem& problem);

  const plan::Plan& plan_;
  FindingSink& sink_;
  Summary& summary_;
  RecordSink on_record_;
  const std::vector<Result>* results_ = nullptr;
  std::multimap<std::uint64_t, const Problem*> ahead_;  // of the records that have started, by row
  std::map<std::pair<const Code*, const wsdl::Part*>, Kind> kinds_;
};

}  // namespace flatproof::deliver
