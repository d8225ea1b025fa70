#pragma once

#include "compose/group_filter.hpp"
#include "compose/matching.hpp"
#include "compose/row_stream.hpp"
#include "engine/checker.hpp"
#include "engine/work.hpp"

namespace flatproof::compose {

/// Writes the rows that one plan reads as a file of another's layout. Headers and trailers that the
/// source lacks are made up where the structure needs them, and a group starts afresh wherever the
/// columns that its header takes from the rows change.
class Transcriber : public engine::RowWriter {
 public:
  struct Options {
    Names settings{};                   // see `Matching`
    std::vector<spec::TableId> only{};  // likewise
    std::optional<std::string> line_end{};
    engine::Verdicts verdicts{};  // of an earlier reading, whose skipped records are left out
  };

  /// Where a row of the output came from.
  struct Origin {
    std::string_view file;
    std::uint64_t line = 0;  // 0 for a row that is made up after the last
  };

  Transcriber(const plan::Plan& source, const plan::Plan& target, Options options, ByteSink sink);

  [[nodiscard]] const Matching& matching() const { return matching_; }

  void format(engine::Work& work) const override;
  void begin_file(const engine::File& file) override;
  void row(const engine::Work& work, std::uint32_t index,
           std::optional<std::uint64_t> record) override;

  /// Adds the rows that end the file. Returns the first row that had no place in it, if one had
  /// none.
  [[nodiscard]] std::optional<Finding> finish();

  /// By table, with its variants; but for rows that pad the file.
  [[nodiscard]] const std::vector<std::uint64_t>& rows_written() const { return rows_written_; }
  [[nodiscard]] Origin origin_of(std::uint64_t written_line) const;

 private:
  using StateId = spec::Structure::StateId;
  using Path = std::vector<StateId>;

  /// A row of the output, and the headers and trailers that it has a say in.
  struct Item {
    std::uint32_t row = 0;  // of the batch
    TableId source = 0;
    std::uint64_t line = 0;
    std::uint64_t lines = 1;  // that it takes
    PlacedRow placed{};
    std::vector<Row> around{};  // by table, where the source has a recipe
  };
  struct Items {
    std::vector<Item> all;
    std::size_t used = 0;
  };
  /// Lines of the output that come from lines one after another.
  struct Run {
    std::uint64_t first_written;
    std::uint64_t first_line;
    std::size_t file;
  };

  void fill(const RowRecipe& recipe, const engine::RowView& view, engine::Work& work,
            Row& row) const;
  void find_dropped(const RowRecipe& recipe, const engine::RowView& view, engine::Work& work,
                    const Row& row) const;
  void find_clash(const RowRecipe& recipe, const engine::RowView& view, engine::Work& work,
                  const Row& row) const;
  void add_item(const engine::RowView& view, engine::Work& work, Items& items) const;
  void begin(const engine::Work& work);
  void place(Item& item);
  [[nodiscard]] TableId outdated_header(const Item& item) const;
  [[nodiscard]] const std::optional<Path>& path_to(TableId table, TableId through);
  void make_up(StateId state, const Item* next, std::uint64_t line);
  [[nodiscard]] std::uint64_t lines_of(const Row& row) const;
  void count(TableId table, std::uint64_t lines, std::uint64_t line);
  void refuse(std::uint64_t line, Wording wording);

  const plan::Plan& target_;
  const spec::Structure& structure_;
  Options options_;
  RowStream stream_;
  write::Writer writer_;  // which threads share
  write::Fitter fitter_;
  Matching matching_;
  std::vector<bool> can_pass_;     // by table
  std::vector<bool> has_clashes_;  // by table

  bool has_begun_ = false;
  std::optional<GroupFilter<Item>> groups_;
  std::size_t next_item_ = 0;
  StateId state_ = spec::Structure::kStart;
  std::map<std::tuple<StateId, TableId, TableId>, std::optional<Path>> paths_;
  std::vector<Row> latest_;  // by table that is made up: as the last row would have it
  std::vector<Row> open_;    // and as it was written, while it heads the rows that come
  std::optional<Row> padding_;
  std::optional<Finding> refusal_;

  Names files_;
  std::vector<std::uint64_t> rows_written_;
  std::uint64_t next_line_;  // of the output
  std::vector<Run> runs_;
};

}  // namespace flatproof::compose
