#pragma once

#include "write/reformat.hpp"
#include "write/writer.hpp"

namespace flatproof::write {

/// Makes fields that a layout will read back as they were meant, or says why it cannot.
class Fitter {
 public:
  Fitter(const spec::Framing& framing, const Writer& writer);

  /// A quick test of a whole row: true only if the layout can hold each of its characters anywhere.
  [[nodiscard]] bool is_harmless(std::string_view text) const;

  /// `out` is left blank by a misfit.
  [[nodiscard]] Misfit fit(const Reformat& reformat, std::string_view text, std::string& out,
                           bool is_harmless = false) const;

  [[nodiscard]] Wording describe(Misfit misfit, const Reformat& reformat,
                                 std::string_view text) const;

 private:
  [[nodiscard]] Misfit check_characters(std::string_view text, const spec::Column& column) const;
  [[nodiscard]] Misfit fit_width(const spec::Column& column, std::string& text) const;
  /// The first character that the encoding lacks; empty if there is none.
  [[nodiscard]] std::string_view first_unencodable(std::string_view text) const;

  const spec::Framing& framing_;
  const Writer& writer_;
  Names marks_;  // that would end a field or a row, with no way to quote them
  bool is_utf8_;
  std::string lacking_;  // the characters of ASCII that the encoding lacks
};

}  // namespace flatproof::write
