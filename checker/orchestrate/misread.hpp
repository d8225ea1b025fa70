// Where the reader and the layout disagree about real text.
#pragma once

#include <optional>
#include <vector>

#include "orchestrate/reader.hpp"
#include "value/finding.hpp"

namespace flatproof::orchestrate {

/// One sound row, as both see it.
struct Sighting {
  const spec::Spec& spec;
  spec::TableId table;
  World world;
  bool has_empty_field = false;
  bool is_made_up = false;  // and so has no secrets
};

struct Misread {
  const Code* code;
  Severity severity;
};

/// Whether a row's text has a character that the two take differently: a quote, an escape, a line
/// end.
[[nodiscard]] bool has_disputed_mark(const Reader& reader, const spec::Framing& framing,
                                     std::string_view line);

/// Runs one reading on a row. `wording`, if given, is filled in.
[[nodiscard]] std::optional<Misread> compare(const Reader& reader, const Reading& reading,
                                             const Sighting& row, const spec::Field& field,
                                             Wording* wording = nullptr);

/// The expression that a reading should be.
[[nodiscard]] std::string corrected(const spec::Spec& spec, const Reader& reader,
                                    spec::TableId table, const Reading& reading);

struct FileMisread {
  Misread misread;
  std::uint64_t line;
  Place place;
  Wording wording;
};

/// Runs the whole-file steps on a file that the layout accepts.
[[nodiscard]] std::vector<FileMisread> compare_whole(const spec::Spec& spec, const Reader& reader,
                                                     const Sketch& file);

/// Whether the reader would go on to load this file. Nothing if that rests on what is unverified.
[[nodiscard]] std::optional<bool> would_load(const Reader& reader, std::string_view text);

}  // namespace flatproof::orchestrate
