#include "engine/load.hpp"

#include "engine/checker.hpp"
#include "engine/work.hpp"
#include "plan/extract_file.hpp"

namespace flatproof::engine {
namespace {

class ExtractWatcher : public Observer, public FindingSink {
 public:
  ExtractWatcher(const spec::Extract& extract, std::span<const spec::Node> columns,
                 const spec::RowTaker& take)
      : extract_(extract), take_(take) {
    for (const spec::Node& name : columns)
      columns_.push_back(extract.layout->table(extract.table).column_named(name));
  }

  bool add(const Finding& finding) override {
    if (finding.severity == Severity::error) plan::refuse(extract_, finding.line, finding.wording);
    return false;
  }

  void row(const Work& work, std::uint32_t index,
           std::optional<std::uint64_t> /*record*/) override {
    work.for_row_and_inner(index, [&](const RowView& view) {
      if (!view.sound() ||
          (view.table_id() != extract_.table &&
           view.table().base != plan::rows_table(*extract_.layout, extract_.table)))
        return;
      rows_.lines.assign(1, work.typed.batch.line(work.typed.batch.rows[index]));
      rows_.fields.clear();
      for (const ColumnId column : columns_) rows_.fields.push_back(view.own_field(column).text);
      take_(rows_);
    });
  }

 private:
  const spec::Extract& extract_;
  const spec::RowTaker& take_;
  std::vector<ColumnId> columns_;
  spec::ExtractRows rows_;
};

}  // namespace

void read_by_layout(const spec::Extract& extract, std::span<const spec::Node> columns,
                    const spec::Overlay& overlay, const spec::RowTaker& take) {
  const plan::Plan plan(*extract.layout);
  ExtractWatcher watcher(extract, columns, take);
  Input input{extract.path, plan::open_extract(extract, overlay)};
  Checker(plan, watcher, {.threads = 1, .observer = &watcher}).check({&input, 1});
}

spec::Spec load(const std::string& path, const spec::Loading& loading) {
  spec::Spec spec = spec::load(path, loading);
  spec.read_by_layout = read_by_layout;
  return spec;
}

}  // namespace flatproof::engine
