#include "compose/split.hpp"

#include <algorithm>

#include "compose/copy_row.hpp"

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

  /// Every row of the source comes by, and `kept` of the groups around the last stay open.
  void pass_into(std::size_t kept) {
    used_depth_ = std::min(used_depth_, kept);
    while (!held_.empty() && depth_of(held_.back()) > kept) held_.pop_back();
  }

  void add_control(Row row) {
    if (is_padding(structure_, row.state)) {
      padding_ = std::move(row);
    } else if (depth_of(row) > used_depth_) {
      held_.push_back(std::move(row));  // Until its group turns out to have a record here.
    } else {
      stream_.append(std::move(row));
    }
  }

  void add_record_row(Row row) {
    for (Row& control : held_) stream_.append(std::move(control));
    held_.clear();
    used_depth_ = depth_of(row);
    stream_.append(std::move(row));
  }

  void finish() { stream_.finish(padding_); }

 private:
  [[nodiscard]] std::size_t depth_of(const Row& row) const {
    return structure_.states[row.state].groups.size();
  }

  const Structure& structure_;

  RowStream stream_;
  std::vector<Row> held_;
  std::size_t used_depth_ = 1;  // the open groups that have a record here
  std::optional<Row> padding_;
};

/// Whether a group can hold more than one record.
bool holds_records(const spec::Layout& layout, spec::GroupId group) {
  return layout.keyed_table ||
         std::ranges::any_of(layout.structure.states, [&](const Structure::State& state) {
           return state.role == Structure::Role::root &&
                  std::ranges::count(std::span(state.groups).first(state.repeat_depth), group) > 0;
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
    state_ = Structure::kStart;
    is_first_row_ = true;
  }

  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override {
    Row row = copy_row(work, index);
    pin_what_may_be_wrong(work, index, row);
    const auto& states = work.file().layout().structure.states;
    const auto& moves = states[state_].moves;
    const auto move = std::ranges::find(moves, state_ = row.state, &Structure::Move::to);
    for (Side* side : {&*ready_, &*waiting_}) {
      side->pass_into(move != moves.end() ? move->kept : 1);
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
  Structure::StateId state_ = Structure::kStart;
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
