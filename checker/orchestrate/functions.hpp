// Orchestrate's functions, as far as its documentation says what they do. Where it is silent, the
// result is `unverified`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "orchestrate/sketch.hpp"
#include "orchestrate/step.hpp"
#include "read/plain_reader.hpp"

namespace flatproof::orchestrate {

struct CsvFormat {
  std::string separator = ",";
  std::string quote = "\"";
  std::string escape = "\\";
  bool header_row = false;
  Names columns{};
  Place place{};

  /// For our own plain reader, which splits a line as this format would.
  [[nodiscard]] spec::Framing framing() const;
};

/// Whether a quote or an escape is a character that no text file holds, and so is as good as none.
[[nodiscard]] bool is_out_of_the_way(std::string_view mark);

struct Result {
  enum class Kind : std::uint8_t {
    text,
    number,
    truth,
    list,
    item,
    csv_row,
    lines,
    thrown,
    unverified
  };

  Kind kind = Kind::text;
  std::string text{};  // or why it threw, or what is unverified; those hold no data
  Decimal number{};    // true is 1
  Names list{};
  std::vector<Lines> lines{};
  bool is_out_of_range = false;  // unverified, since it asks for positions that are not there

  [[nodiscard]] bool has_value() const { return kind != Kind::thrown && kind != Kind::unverified; }
  [[nodiscard]] bool is_true() const { return kind == Kind::truth && number.units != 0; }
};

/// What an expression runs on.
struct World {
  const CsvFormat& format;
  const spec::Framing& framing;  // the format's
  const Names& names;            // of the CSV's columns
  std::string_view item{};       // or the value that is being written
  const Sketch* file = nullptr;  // with none, the item stands for its first and last line
  mutable std::optional<read::PlainRow> fields{};

  [[nodiscard]] const read::PlainRow& csv_row() const;
};

[[nodiscard]] Result run(const Step& step, const World& world);

/// The first call that we do not model, or text that we cannot parse; or null.
[[nodiscard]] const Step* find_unmodelled(const Step& step);

/// Whether a function is one of Data or Text, and so shows its receiver to be the file.
[[nodiscard]] bool reads_whole_file(std::string_view function);

}  // namespace flatproof::orchestrate
