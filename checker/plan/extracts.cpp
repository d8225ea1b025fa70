#include "plan/extracts.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "checks/near_miss.hpp"
#include "read/chunks.hpp"
#include "read/frame.hpp"
#include "read/header.hpp"
#include "value/text.hpp"

namespace flatproof::plan {
namespace {

[[noreturn]] void refuse(const spec::Extract& extract, std::uint64_t line, const Wording& wording) {
  throw Error(fmt::format("{}:{}: {}", extract.path, line, wording.message.text(Reveal::values)),
              wording.help.text(Reveal::values));
}

void require_sound(const spec::Extract& extract, const read::Batch& batch, const read::Row& row,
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
  if (row.width != width) {
    refuse(extract, batch.line(row),
           {Message("the row has {}, but the header has {}", counted(row.width, "field"), width)});
  }
}

/// Reads one column into `values`; with no `heading`, only sees that there are rows.
void read_column(const spec::Extract& extract, read::Document& document, const std::string* heading,
                 TextSet& values) {
  read::Header header;
  if (heading != nullptr)
    header = read_header(document, {.headings = {*heading}, .widths = {}, .is_extract = true});
  for (const read::Problem& problem : header.problems) {
    if (problem.severity == Severity::error) refuse(extract, problem.line, problem.wording);
  }

  read::Chunker chunker(document.text(), extract.framing, false, read::kChunkSize);
  read::Stitcher stitcher(extract.path, extract.framing, false, document.line());
  read::Batch batch;
  std::uint64_t rows = 0;
  while (!chunker.done() && (heading != nullptr || rows < 2)) {
    chunker.next(batch);
    frame(batch, extract.framing);
    stitcher.join(batch);
    rows += batch.rows.size();
    if (!header.present) continue;
    for (const read::Row& row : batch.rows) {
      require_sound(extract, batch, row, header.width);
      const std::string_view value = batch.field(row, header.field_of[0]);
      if (checks::is_spreadsheet_exponent(value)) {
        refuse(extract, batch.line(row),
               {Message("a spreadsheet has rewritten {} as a number like 1.2E+11", *heading),
                Message("export the column again, as text")});
      }
      if (!is_blank(value)) values.insert(value);
    }
  }
  if (heading != nullptr ? values.size() == 0 : rows < 2) {
    throw Error(fmt::format("{} is empty", extract.path),
                "with no values, every lookup would fail; export it again");
  }
}

std::string likely_id_column(const spec::Extract& extract, read::Document& document) {
  const read::Header header =
      read_header(document, {.headings = {extract.id_type}, .widths = {}, .is_extract = true});
  const Names& names = header.names;
  for (const std::string& usual : {extract.id_type, std::string("ID")}) {
    if (std::ranges::any_of(names, [&](auto& name) { return equal_ignoring_case(name, usual); }))
      return usual;
  }
  // Reading it under that name says what is wrong.
  if (names.empty()) return extract.id_type;
  if (std::ranges::count(names, "") > 0 || names[0].find_first_of(",;\t|=") != std::string::npos) {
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

void read_or_blame(const spec::Extract& extract, const spec::Overlay& overlay,
                   const std::function<void(read::Document&)>& read_part) {
  try {
    const std::optional<std::string> laid_over = overlay ? overlay(extract.path) : std::nullopt;
    read::Document document(
        laid_over ? read::open_memory(*laid_over) : read::open_file(extract.path), extract.path,
        extract.framing);
    if (const auto& problem = document.wrong_encoding())
      refuse(extract, problem->line, problem->wording);
    read_part(document);
  } catch (const Error& error) {
    throw Error(extract.place, fmt::format("extract `{}`: {}", extract.name, error.what()),
                error.help());
  }
}

}  // namespace

std::shared_ptr<const TextSet> ExtractFiles::values(const spec::Extract& extract,
                                                    const spec::Node& column) {
  auto& known = columns_[extract.name][to_lower(column.name())];
  if (!known) {
    auto values = std::make_shared<TextSet>();
    read_or_blame(extract, overlay_, [&](read::Document& document) {
      read_column(extract, document, &column.name(), *values);
    });
    known = std::move(values);
  }
  return known;
}

spec::Node ExtractFiles::id_column(const spec::Extract& extract) const {
  if (extract.id_column) return *extract.id_column;
  std::string name;
  read_or_blame(extract, overlay_,
                [&](read::Document& document) { name = likely_id_column(extract, document); });
  return spec::Node::of_text(name, extract.place);
}

void ExtractFiles::verify_if_unused(const spec::Extract& extract) const {
  TextSet unused;
  if (!columns_.contains(extract.name))
    read_or_blame(extract, overlay_, [&](read::Document& document) {
      read_column(extract, document, nullptr, unused);
    });
}

}  // namespace flatproof::plan
