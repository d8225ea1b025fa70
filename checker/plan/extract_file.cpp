#include "plan/extract_file.hpp"

#include <algorithm>
#include <array>
#include <future>

#include "read/chunks.hpp"
#include "read/frame.hpp"
#include "read/header.hpp"
#include "value/json_report.hpp"
#include "value/text.hpp"

namespace flatproof::plan {
namespace {

class OwnBytes : public read::Source {
 public:
  explicit OwnBytes(std::string bytes) : bytes_(std::move(bytes)) {}
  std::size_t read(std::span<char> buffer) override { return view_->read(buffer); }
  [[nodiscard]] std::optional<std::uint64_t> size() const override { return bytes_.size(); }

 private:
  std::string bytes_;
  std::unique_ptr<read::Source> view_ = read::open_memory(bytes_);
};

class ExtractDocument : public read::Document {
 public:
  ExtractDocument(const spec::Extract& extract, const spec::Overlay& overlay)
      : Document(open_extract(extract, overlay), extract.path, extract.framing) {
    if (const auto& problem = wrong_encoding()) refuse(extract, problem->line, problem->wording);
  }
};

void refuse_row(const spec::Extract& extract, const read::Batch& batch, const read::Row& row,
                std::uint32_t width) {
  if (row.damage == read::Damage::encoding) {
    refuse(extract, batch.line(row),
           {Message("the line is not valid {}", extract.framing.encoding),
            Message("give the extract its `encoding`, such as \"windows-1252\"")});
  }
  if (row.damage != read::Damage::none) {
    refuse(extract, batch.line(row),
           {Message("a quote is out of place or never closed"),
            Message("if the extract never quotes its values, give it quote = \"\"")});
  }
  refuse(extract, batch.line(row),
         {Message("the row has {}, but the header has {}", counted(row.width, "field"), width)});
}

read::ExpectedStart start_of(const spec::Extract& extract, const Names& headings) {
  return {.headings = headings,
          .widths = {},
          .has_sensitive = extract.may_hold_secrets,
          .is_extract = true};
}

struct Piece {
  read::Batch batch;
  spec::ExtractRows rows;  // which view it
};

void read_csv(const spec::Extract& extract, read::Document& document, const Names& headings,
              const spec::RowTaker& take) {
  read::Header header;
  if (!headings.empty()) header = read_header(document, start_of(extract, headings));
  for (const read::Problem& problem : header.problems) {
    if (problem.severity == Severity::error) refuse(extract, problem.line, problem.wording);
  }

  read::Chunker chunker(document.text(), extract.framing, false, read::kChunkSize);
  read::Stitcher stitcher(extract.path, extract.framing, false, document.line());
  bool is_header = !header.present;
  const auto read_into = [&](Piece& piece) {
    auto& [batch, rows] = piece;
    chunker.next(batch);
    frame(batch, extract.framing);
    stitcher.join(batch);
    const std::span<const read::Row> data =
        std::span(batch.rows)
            .subspan(!batch.rows.empty() && std::exchange(is_header, false) ? 1 : 0);
    rows.lines.resize(data.size());
    rows.fields.resize(data.size() * header.field_of.size());
    rows.times_as_many = 0;
    auto line = rows.lines.begin();
    auto text = rows.fields.begin();
    for (const read::Row& row : data) {
      if (header.present && (row.damage != read::Damage::none || row.width != header.width))
        refuse_row(extract, batch, row, header.width);
      *line++ = batch.line(row);
      for (const std::uint32_t field : header.field_of) *text++ = batch.field(row, field);
    }
  };

  // Each piece is read while the one before it is being taken.
  std::array<Piece, 2> pieces;
  read_into(pieces[0]);
  pieces[0].rows.times_as_many =
      static_cast<double>(document.raw().size().value_or(0)) / read::kChunkSize;
  std::size_t turn = 0;
  for (; !chunker.done(); turn = 1 - turn) {
    std::future<void> next = std::async(std::launch::async, read_into, std::ref(pieces[1 - turn]));
    take(pieces[turn].rows);
    next.get();
  }
  take(pieces[turn].rows);
}

void read_json(const spec::Extract& extract, read::Document& document, const Names& names,
               const spec::RowTaker& take) {
  std::string text;
  for (std::string_view piece; !(piece = document.text().peek(read::kChunkSize)).empty();
       document.text().skip(piece.size()))
    text += piece;
  spec::ExtractRows rows;
  read_json_report(extract.path, std::move(text), names,
                   [&](std::uint64_t line, std::span<const std::string_view> fields) {
                     rows.lines.assign(1, line);
                     rows.fields.assign(fields.begin(), fields.end());
                     take(rows);
                   });
}

}  // namespace

void refuse(const spec::Extract& extract, std::uint64_t line, const Wording& wording) {
  throw Error(fmt::format("{}:{}: {}", extract.path, line, wording.message.text(Reveal::values)),
              wording.help.text(Reveal::values));
}

std::unique_ptr<read::Source> open_extract(const spec::Extract& extract,
                                           const spec::Overlay& overlay) {
  std::optional<std::string> laid_over = overlay ? overlay(extract.path) : std::nullopt;
  return laid_over ? std::make_unique<OwnBytes>(std::move(*laid_over))
                   : read::open_file(extract.path);
}

void read_extract_file(const spec::Extract& extract, std::span<const spec::Node> columns,
                       const spec::Overlay& overlay, const spec::RowTaker& take) {
  // A column may be wanted twice, as a key and as a value, but the readers find each only once.
  Names names;
  std::vector<std::size_t> places;
  for (const spec::Node& column : columns) {
    const auto same = std::ranges::find_if(
        names, [&](auto& name) { return equal_ignoring_case(name, column.name()); });
    places.push_back(same - names.begin());
    if (same == names.end()) names.push_back(column.name());
  }
  spec::ExtractRows repeated;
  const spec::RowTaker repeat = [&](const spec::ExtractRows& rows) {
    repeated = {rows.lines, {}, rows.times_as_many};
    for (std::size_t row = 0; row < rows.lines.size(); ++row) {
      for (const std::size_t place : places) repeated.fields.push_back(rows.row(row)[place]);
    }
    take(repeated);
  };
  ExtractDocument document(extract, overlay);
  (extract.is_json ? read_json : read_csv)(extract, document, names,
                                           names.size() < places.size() ? repeat : take);
}

std::string likely_id_column(const spec::Extract& extract, const spec::Overlay& overlay) {
  ExtractDocument document(extract, overlay);
  const read::Header header = read_header(document, start_of(extract, {extract.id_type}));
  const Names& names = header.names;
  for (const std::string& usual : {extract.id_type, std::string("ID")}) {
    if (std::ranges::any_of(names, [&](auto& name) { return equal_ignoring_case(name, usual); }))
      return usual;
  }
  // Reading it under that name says what is wrong.
  if (names.empty()) return extract.id_type;
  if (std::ranges::contains(names, "") || names[0].find_first_of(",;\t|=") != std::string::npos) {
    refuse(extract, 1,
           {Message("the first row does not look like a header that is separated by {}",
                    toml_string(extract.framing.separator)),
            Message("give the extract its `separator`, or `skip_lines` for a title, and name its "
                    "`column` of IDs")});
  }
  const auto named = std::ranges::find_if(names, [&](auto& name) {
    return to_lower(extract.id_type).starts_with(to_lower(name) + "_");
  });
  return named != names.end() ? *named : names[0];
}

}  // namespace flatproof::plan
