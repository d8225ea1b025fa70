#include "compose/transcriber.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include "checks/codes.hpp"
#include "compose/copy_row.hpp"
#include "read/plain_reader.hpp"
#include "value/text.hpp"

namespace flatproof::compose {
namespace {

using spec::Structure;

/// Whether nothing more of its group can follow a row, as with a trailer.
bool closes_group(const Structure& structure, Structure::StateId id) {
  const Structure::State& state = structure.states[id];
  return std::ranges::all_of(state.moves,
                             [&](Structure::Move move) { return move.kept < state.groups.size(); });
}

/// Only then can the number of rows that pad a file matter.
bool totals_lines(const plan::Plan& plan) {
  return std::ranges::any_of(plan.layouts[0].extents, [](const plan::Extent& extent) {
    return std::ranges::contains(extent.totals, spec::Aggregate::Over::lines,
                                 &spec::Aggregate::over);
  });
}

}  // namespace

Transcriber::Transcriber(const plan::Plan& source, const plan::Plan& target, Options options,
                         ByteSink sink)
    : target_(target),
      structure_(target.spec.layouts[0].structure),
      options_(std::move(options)),
      stream_(target, 0, std::move(sink)),
      writer_(target.spec, 0),
      fitter_(target.spec.layouts[0].framing, writer_),
      matching_(source, target, fitter_, options_.settings, options_.only),
      latest_(target.tables.size()),
      open_(target.tables.size()),
      rows_written_(target.tables.size()),
      next_line_(1 + target.spec.layouts[0].framing.skip_lines +
                 (target.spec.layouts[0].framing.header_row ? 1 : 0)) {
  for (TableId id = 0; id < target.tables.size(); ++id) {
    can_pass_.push_back(stream_.assembler().can_pass(id));
    has_clashes_.push_back(writer_.has_clashes(id));
    if (matching_.made_up[id]) latest_[id] = *matching_.made_up[id];
  }
  for (std::size_t id = 1; id < structure_.states.size(); ++id) {
    const auto state = static_cast<StateId>(id);
    if (!is_padding(structure_, state)) continue;
    padding_ = matching_.made_up[structure_.states[id].table];
    if (padding_) padding_->state = state;
  }
  if (options_.line_end) stream_.writer().imitate(*options_.line_end, {});
  if (options_.line_end == "\r\n" && target.spec.layouts[0].framing.line_end_in_length)
    stream_.count_line_end_in_length();
  stream_.begin(stream_.writer().preamble());
}

void Transcriber::fill(const RowRecipe& recipe, const engine::RowView& view, engine::Work& work,
                       Row& row) const {
  row.table = recipe.blank.table;
  row.pinned = recipe.blank.pinned;
  row.fields.resize(recipe.blank.fields.size());
  for (const ColumnId id : recipe.uncopied) row.fields[id] = recipe.blank.fields[id];
  row.changed.clear();
  row.inner.clear();
  const engine::FieldTexts fields(view);
  const bool is_harmless =
      &view.typed() == &work.typed && fitter_.is_harmless(work.typed.batch.text(view.row()));
  for (const auto& [from, to, reformat] : recipe.copies) {
    const std::string_view text = fields[from];
    const write::Misfit misfit =
        fitter_.fit(reformat, text, row.fields[to], is_harmless && !spec::is_derived(from));
    if (misfit != write::Misfit::none) [[unlikely]] {
      work.add_misfit(view, from, {fitter_.describe(misfit, reformat, text), reformat.to().place});
    }
  }
  if (!target_.spec.table(row.table).field_counts.empty()) find_dropped(recipe, view, work, row);
  if (has_clashes_[row.table]) find_clash(recipe, view, work, row);
}

void Transcriber::find_clash(const RowRecipe& recipe, const engine::RowView& view,
                             engine::Work& work, const Row& row) const {
  const auto copy = std::ranges::find(recipe.copies, writer_.first_clash(row).value_or(kNone),
                                      &RowRecipe::Copy::to);
  if (copy == recipe.copies.end()) return;
  work.add_misfit(
      view, copy->from,
      {fitter_.describe(write::Misfit::clashes, copy->reformat, view.own_field(copy->from).text),
       copy->reformat.to().place});
}

void Transcriber::find_dropped(const RowRecipe& recipe, const engine::RowView& view,
                               engine::Work& work, const Row& row) const {
  const std::string& separator = target_.spec.layouts[0].framing.separator;
  for (const auto& [from, to, reformat] : recipe.copies) {
    const std::uint32_t count = write::field_count(target_.spec, row, to);
    const Names parts = absl::StrSplit(row.fields[to], separator);
    if (count != 1 &&
        !std::ranges::all_of(std::span(parts).subspan(std::min<std::size_t>(count, parts.size())),
                             is_blank))
      work.add_misfit(
          view, from,
          {fitter_.describe(write::Misfit::has_no_field, reformat, view.own_field(from).text),
           reformat.to().place});
  }
}

void Transcriber::add_item(const engine::RowView& view, engine::Work& work, Items& items) const {
  const Matching::Source& source = matching_.sources[view.table_id()];
  if (items.used == items.all.size()) items.all.emplace_back();
  Item& item = items.all[items.used++];
  item.row = view.outermost().index();
  item.line = work.typed.batch.line(work.typed.batch.rows[item.row]);
  item.source = view.table_id();
  fill(*source.own, view, work, item.placed.row);
  item.around.resize(source.around.size());
  for (TableId id = 0; id < source.around.size(); ++id) {
    if (source.around[id]) fill(*source.around[id], view, work, item.around[id]);
  }
}

void Transcriber::format(engine::Work& work) const {
  if (!work.output.rows.has_value()) work.output.rows.emplace<Items>();
  auto& items = std::any_cast<Items&>(work.output.rows);
  items.used = 0;
  for (std::uint32_t index = 0; index < work.size(); ++index) {
    if (work.typed.sound[index] == 0) continue;
    const std::size_t host = items.used;
    work.for_row_and_inner(index, [&](const engine::RowView& view) {
      const std::optional<RowRecipe>& recipe = matching_.sources[view.table_id()].own;
      if (!recipe) return;
      if (!target_.spec.table(recipe->blank.table).is_embedded())
        return add_item(view, work, items);
      if (items.used > host)
        fill(*recipe, view, work, items.all[host].placed.row.inner.emplace_back());
    });
  }

  for (Item& item : std::span(items.all).first(items.used)) {
    const RowRecipe& recipe = *matching_.sources[item.source].own;
    Row& row = item.placed.row;
    item.lines = lines_of(row);
    if (recipe.has_own_figures || !can_pass_[row.table]) row.written.reset();
    if (recipe.has_own_figures && can_pass_[row.table]) stream_.assembler().compute(item.placed);
    // A figure that is right keeps its spelling in a row that is written, but a blank may count as
    // right.
    if (!can_pass_[row.table] && (recipe.has_own_figures || recipe.awaits_figures)) continue;
    if (!row.written) row.written.emplace();
    row.written->clear();
    writer_.append_fields(row, *row.written);
  }
}

void Transcriber::begin_file(const engine::File& file) {
  files_.push_back(file.name);
  groups_.emplace(file.layout().structure);
}

/// A file that goes back into its own layout keeps its titles, and its line ends unless others are
/// asked for.
void Transcriber::begin(const engine::Work& work) {
  const engine::File& file = work.file();
  const std::string& source = file.layout().place.file;
  const std::string& target = target_.spec.layouts[0].place.file;
  std::error_code built_in;
  if ((source != target && !std::filesystem::equivalent(source, target, built_in)) ||
      options_.line_end == "")
    return;
  std::string preamble = file.preamble;
  if (const auto& end = options_.line_end) {
    absl::StrReplaceAll({{"\r\n", *end}, {"\r", *end}, {"\n", *end}}, &preamble);
  } else {
    stream_.writer().imitate(line_end_after(work, 0).value_or(stream_.writer().line_end()), {});
    if (const engine::RowView first(work.typed, 0); file.framing.line_end_in_length &&
                                                    first.has_table() &&
                                                    first.row().width < first.table().row_length)
      stream_.count_line_end_in_length();
  }
  const bool has_same_header = file.header.field_of.size() == file.header.width &&
                               std::ranges::is_sorted(file.header.field_of);
  const bool has_same_framing =
      file.framing.separator == target_.spec.layouts[0].framing.separator &&
      file.framing.encoding == target_.spec.layouts[0].framing.encoding;
  stream_.begin(has_same_header && has_same_framing ? preamble : stream_.writer().preamble());
}

void Transcriber::row(const engine::Work& work, std::uint32_t index,
                      std::optional<std::uint64_t> record) {
  if (!std::exchange(has_begun_, true)) begin(work);
  auto& items = std::any_cast<Items&>(work.output.rows);
  if (index == 0) next_item_ = 0;
  const bool filters = !options_.verdicts.skips.empty();
  const auto place_held = [&](Item& held) { place(held); };
  if (filters) groups_->pass(work.typed.states[index]);
  for (; next_item_ < items.used && items.all[next_item_].row == index; ++next_item_) {
    Item& item = items.all[next_item_];
    if (filters && !record) {
      groups_->add_control(item, place_held);
    } else if (!record || !options_.verdicts.is_skipped(*record)) {
      if (filters) groups_->keep_record(place_held);
      place(item);
    }
  }
}

/// The outermost header whose columns the row no longer agrees with; `kNone` if there is none.
TableId Transcriber::outdated_header(const Item& item) const {
  TableId found = kNone;
  const auto& recipes = matching_.sources[item.source].around;
  const auto depth = [&](TableId id) { return structure_.states[open_[id].state].groups.size(); };
  for (TableId id = 0; id < recipes.size(); ++id) {
    if (recipes[id] && !open_[id].fields.empty() && open_[id].fields != item.around[id].fields &&
        (found == kNone || depth(id) < depth(found)))
      found = id;
  }
  return found;
}

/// The shortest way to a row of `table`, or with `kNone` to the end, by rows that can be made up.
/// Unless it is `kNone`, one of those is of the table `through`.
const std::optional<Transcriber::Path>& Transcriber::path_to(TableId table, TableId through) {
  const auto [known, is_new] = paths_.try_emplace({state_, table, through});
  if (!is_new) return known->second;
  std::set<std::pair<StateId, bool>> seen;
  for (std::deque<std::pair<Path, bool>> open{{{}, through == kNone}}; !open.empty();
       open.pop_front()) {
    const auto& [path, has_passed] = open.front();
    const Structure::State& last = structure_.states[path.empty() ? state_ : path.back()];
    if (table == kNone && last.may_end) return known->second = path;
    for (const Structure::Move& move : last.moves) {
      const TableId next = structure_.states[move.to].table;
      Path longer = path;
      longer.push_back(move.to);
      if (next == table && has_passed) return known->second = longer;
      const bool passes = has_passed || next == through;
      if (matching_.made_up[next] && seen.emplace(move.to, passes).second)
        open.emplace_back(std::move(longer), passes);
    }
  }
  return known->second;
}

/// A header takes its columns from the row that comes next, and a trailer from the one before.
void Transcriber::make_up(StateId state, const Item* next, std::uint64_t line) {
  const TableId table = structure_.states[state].table;
  const bool is_header = next != nullptr && matching_.sources[next->source].around[table] &&
                         !closes_group(structure_, state);
  Row row = is_header ? next->around[table] : latest_[table];
  row.state = state;
  if (is_header) open_[table] = row;
  count(table, lines_of(row), line);
  stream_.append(std::move(row));
}

void Transcriber::place(Item& item) {
  if (refusal_) return;
  const std::uint64_t line = item.line;
  Row& row = item.placed.row;
  const TableId outdated = outdated_header(item);
  const std::optional<Path>& path = path_to(target_.spec.table(row.table).base, outdated);
  if (!path && outdated != kNone) {
    const spec::Table& header = target_.spec.table(outdated);
    const auto differing =
        std::ranges::mismatch(open_[outdated].fields, item.around[outdated].fields).in1 -
        open_[outdated].fields.begin();
    return refuse(
        line, {Message("{} differs from the rows before, but the layout has one {} for them all",
                       header.columns[differing].name, header.name)});
  }
  if (!path)
    return refuse(line, {Message("the layout has no place for a {} row here",
                                 target_.spec.table(row.table).name)});

  state_ = row.state = path->back();
  for (const StateId state : std::span(*path).first(path->size() - 1)) make_up(state, &item, line);
  if (is_padding(structure_, state_) && totals_lines(target_)) {
    padding_ = row;
    return;
  }
  const auto& recipes = matching_.sources[item.source].around;
  for (TableId id = 0; id < recipes.size(); ++id) {
    if (recipes[id]) std::swap(latest_[id], item.around[id]);
  }
  count(target_.spec.table(row.table).base, item.lines, line);
  if (can_pass_[row.table]) return stream_.pass(item.placed);
  stream_.append(row);
}

std::uint64_t Transcriber::lines_of(const Row& row) const {
  const spec::Framing& framing = target_.spec.layouts[0].framing;
  std::uint64_t lines = 1;
  for (std::size_t i = 0; i < row.fields.size() && (framing.quote || framing.escape); ++i)
    lines += read::count_line_ends(row.fields[i], framing);
  return lines;
}

void Transcriber::count(TableId table, std::uint64_t lines, std::uint64_t line) {
  ++rows_written_[table];
  const std::uint64_t written = std::exchange(next_line_, next_line_ + lines);
  if (runs_.empty() || runs_.back().first_line + (written - runs_.back().first_written) != line ||
      runs_.back().file != files_.size())
    runs_.push_back({written, line, files_.size()});
}

Transcriber::Origin Transcriber::origin_of(std::uint64_t written_line) const {
  const auto after = std::ranges::upper_bound(runs_, written_line, {}, &Run::first_written);
  if (after == runs_.begin() || after[-1].first_line == 0) return {};
  return {files_[after[-1].file - 1],
          after[-1].first_line + (written_line - after[-1].first_written)};
}

void Transcriber::refuse(std::uint64_t line, Wording wording) {
  Finding& finding = refusal_.emplace();
  finding.code = codes::kBuild.name;
  finding.wording = std::move(wording);
  finding.file = files_.empty() ? "" : files_.back();
  finding.line = line;
  finding.spec = structure_.place;
}

std::optional<Finding> Transcriber::finish() {
  if (refusal_) return refusal_;
  for (const StateId state : path_to(kNone, kNone).value_or(Path())) make_up(state, nullptr, 0);
  stream_.finish(padding_);
  return std::nullopt;
}

}  // namespace flatproof::compose
