#include "compose/split.hpp"

#include <algorithm>

#include "compose/copy_row.hpp"
#include "compose/group_filter.hpp"

namespace flatproof::compose {
namespace {

using spec::Structure;

/// One of the two files.
class Side {
 public:
  Side(const engine::File& file, ByteSink sink)
      : structure_(file.layout().structure),

        stream_(file.plan, file.layout_id, std::move(sink)) {
    stream_.begin(file.preamble);
  }

  write::Writer& writer() { return stream_.writer(); }

  /// Every row of the source comes by.
  void pass(Structure::StateId state) { groups_.pass(state); }

  void add_control(Row row) {
    if (is_padding(structure_, row.state)) {
      padding_ = std::move(row);
    } else {
      groups_.add_control(std::move(row),
                          [&](Row& control) { stream_.append(std::move(control)); });
    }
  }

  void add_record_row(Row row) {
    groups_.keep_record([&](Row& control) { stream_.append(std::move(control)); });
    stream_.append(std::move(row));
  }

  void finish() { stream_.finish(padding_); }

 private:
  const Structure& structure_;

  RowStream stream_;
  GroupFilter<Row> groups_{structure_};
  std::optional<Row> padding_;
};

/// Whether a group can hold more than one record.
bool holds_records(const spec::Layout& layout, spec::GroupId group) {
  return layout.keyed_table ||
         std::ranges::any_of(layout.structure.states, [&](const Structure::State& state) {
           return state.role == Structure::Role::root &&
                  std::ranges::contains(std::span(state.groups).first(state.repeat_depth), group);
         });
}

/// A balance that is carried from row to row is the sender's data. A serial number is not.
bool is_running_figure(const plan::Rule& rule) {
  bool reads_previous = false;
  bool reads_other_column = false;
  if (!rule.source->expected) return false;
  for_each_node(*rule.source->expected, [&](const spec::Expression& node) {
    if (node.op != spec::Expression::Op::column) return;
    reads_previous |= node.column.reach == spec::Reach::previous;
    reads_other_column |= node.column.column != rule.columns[0];
  });
  return reads_previous && reads_other_column;
}

/// What was wrong must stay wrong: a bad check digit is not put right on the way.
void pin_what_may_be_wrong(const engine::Work& work, std::uint32_t index, Row& row) {
  const engine::File& file = work.file();
  const auto pin = [&](const plan::Rule& rule) {
    if (rule.source->expected) row.pinned.push_back(rule.columns[0]);
  };
  for (const engine::Fault& fault : work.faults_of(index)) {
    if (fault.kind == engine::Fault::Kind::rule && fault.inner_table == kNone)
      pin(file.plan.rules[fault.subject]);
  }
  if (file.layout().structure.states[row.state].role == Structure::Role::control) return;
  for (const plan::RuleId id : file.plan.tables[row.table].rules) {
    const plan::Rule& rule = file.plan.rules[id];
    if (is_running_figure(rule)) pin(rule);
    if (rule.timing == plan::Timing::group &&
        !holds_records(file.layout(), file.layout_plan().extents[rule.extent_at[row.state]].group))
      pin(rule);
  }
}

class Splitter : public engine::Observer {
 public:
  Splitter(engine::Verdicts verdicts, std::vector<Destinations> by_layout)
      : verdicts_(std::move(verdicts)), by_layout_(std::move(by_layout)) {}

  void begin_file(const engine::File& file) override {
    ready_.emplace(file, by_layout_[file.layout_id].ready);
    waiting_.emplace(
        file, verdicts_.all_wait ? [](std::string_view) {} : by_layout_[file.layout_id].waiting);

    is_first_row_ = true;
  }

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override {
    Row row = copy_row(work, index);
    pin_what_may_be_wrong(work, index, row);
    const auto& states = work.file().layout().structure.states;
    for (Side* side : {&*ready_, &*waiting_}) {
      side->pass(row.state);
      const auto line_end = is_first_row_ ? line_end_after(work, index) : std::nullopt;
      if (is_first_row_)
        side->writer().imitate(line_end.value_or(side->writer().line_end()),
                               work.file().header.field_of);
    }
    is_first_row_ = false;

    if (states[row.state].role != Structure::Role::control) {
      if (record && verdicts_.is_skipped(*record)) return;
      if (verdicts_.all_wait) return;
      (!record || verdicts_.waits(*record) ? waiting_ : ready_)->add_record_row(std::move(row));
      return;
    }
    if (work.typed.sound[index] != 0) ready_->add_control(row);
    if (!verdicts_.all_wait) waiting_->add_control(std::move(row));
  }

  void end_file() override {
    ready_->finish();
    waiting_->finish();
  }

 private:
  engine::Verdicts verdicts_;
  std::vector<Destinations> by_layout_;
  std::optional<Side> ready_;
  std::optional<Side> waiting_;

  bool is_first_row_ = true;
};

}  // namespace

std::unique_ptr<engine::Observer> splitter(engine::Verdicts verdicts,
                                           std::vector<Destinations> by_layout) {
  return std::make_unique<Splitter>(std::move(verdicts), std::move(by_layout));
}

void keep_whole(std::span<engine::Input> load, std::span<const Destinations> by_layout) {
  for (std::size_t i = 0; i < load.size(); ++i)
    read::for_each_piece(*load[i].source, by_layout[i].waiting);
}

}  // namespace flatproof::compose
