#include "write/fitter.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "read/encoding.hpp"
#include "value/text.hpp"

namespace flatproof::write {

Fitter::Fitter(const spec::Framing& framing, const Writer& writer)
    : framing_(framing), writer_(writer), is_utf8_(framing.encoding == "utf-8") {
  if (!framing.quote && !framing.escape)
    marks_ = {"\n", "\r", framing.custom_line_end, framing.separator};
  std::erase(marks_, "");
  for (int byte = 0; byte < 0x80 && !is_utf8_; ++byte) {
    if (const std::string character(1, static_cast<char>(byte));
        !read::can_encode(character, framing.encoding))
      lacking_ += character;
  }
}

bool Fitter::is_harmless(std::string_view text) const {
  return std::ranges::none_of(marks_,
                              [&](const std::string& mark) { return text.contains(mark[0]); }) &&
         (is_utf8_ || (is_ascii(text) && text.find_first_of(lacking_) == std::string_view::npos));
}

std::string_view Fitter::first_unencodable(std::string_view text) const {
  thread_local absl::flat_hash_map<std::string, bool> known;
  for (std::string_view character; !text.empty() && !is_utf8_;
       text.remove_prefix(character.size())) {
    character = first_characters(text, 1);
    if (character.size() == 1 && !lacking_.contains(character)) continue;
    const auto [entry, is_new] = known.try_emplace(std::string(character) + framing_.encoding);
    if (is_new) entry->second = read::can_encode(character, framing_.encoding);
    if (!entry->second) return character;
  }
  return {};
}

Misfit Fitter::check_characters(std::string_view text, const spec::Column& column) const {
  if (is_harmless(text)) return Misfit::none;
  const auto is_in_text = [&](const std::string& mark) {
    return text.contains(mark) && !(column.takes_rest && mark == framing_.separator);
  };
  if (std::ranges::any_of(marks_, is_in_text)) return Misfit::has_mark;
  return first_unencodable(text).empty() ? Misfit::none : Misfit::not_in_encoding;
}

Misfit Fitter::fit_width(const spec::Column& column, std::string& text) const {
  const std::uint32_t width = column.span.width;
  // No character takes less than a byte.
  if (framing_.units == spec::Units::characters &&
      (column.padding != spec::Padding::none ? text.size() <= width
                                             : text.size() == width && is_ascii(text)))
    return Misfit::none;
  std::uint32_t units = writer_.units(text);
  if (units > width && column.padding == spec::Padding::after) {
    text.erase(text.find_last_not_of(' ') + 1);
    units = writer_.units(text);
  }
  if (units > width && column.truncates && column.type == spec::ColumnType::text) {
    text.resize(writer_.byte_at(text, width));
    if (writer_.units(text) > width)
      text.resize(first_characters(text, count_characters(text) - 1).size());
    units = writer_.units(text);
  }
  if (units > width) return Misfit::too_wide;
  if (column.padding == spec::Padding::none)
    text.insert(0, (width - units) / writer_.units("0"), '0');
  return Misfit::none;
}

Misfit Fitter::fit(const Reformat& reformat, std::string_view text, std::string& out,
                   bool is_harmless) const {
  const spec::Column& column = reformat.to();
  if (text.empty() || (is_blank(text) && (column.span.width > 0 || !reformat.copies()))) {
    out.clear();
    return Misfit::none;
  }
  Misfit misfit = reformat.apply(text, out);
  if (misfit == Misfit::none && column.span.width > 0) misfit = fit_width(column, out);
  // A number or a date that is spelled anew can only clash with a separator.
  if (misfit == Misfit::none && !(is_harmless && (reformat.copies() || column.span.width > 0)))
    misfit = check_characters(out, column);
  if (misfit != Misfit::none) out.clear();
  return misfit;
}

Wording Fitter::describe(Misfit misfit, const Reformat& reformat, std::string_view text) const {
  const spec::Column& to = reformat.to();
  const bool is_secret = reformat.from().sensitive;
  const Message subject("{} `{}`", reformat.from().name, Datum(text, is_secret));
  const Message may_cut("set truncate = true on that column, if it may be cut");
  const std::string form =
      to.date ? to.date->pattern() : counted(to.number.implied_places, "decimal place");
  switch (misfit) {
    case Misfit::not_of_type:
      return {Message("{} is not {}, as the column that it goes to is", subject,
                      to.is_number() ? "a number" : "a date"),
              Message("if it is one, give its own column a `type` that says how it is spelled")};
    case Misfit::loses_digits:
      return {Message("{} would lose digits, written with {}", subject, form),
              to.date ? Message() : may_cut};
    case Misfit::loses_sign:
      return {Message("{} is negative, but the column that it goes to has no sign", subject)};
    case Misfit::loses_time:
      return {
          Message("{} would lose a part, written as {}", subject, to.date ? form : "whole seconds"),
          may_cut};
    case Misfit::lacks_part:
      return {Message("{} lacks a year or a day, which the column that it goes to needs", subject)};
    case Misfit::has_no_field:
      return {Message(
          "{} would be left out by the `when` or the `repeat` of the column that it goes to",
          subject)};
    case Misfit::clashes:
      return {Message("{} would not be read back, since {}", subject,
                      to.span.width > 0 ? "another column has its positions"
                                        : "it runs into the mark after it")};
    case Misfit::has_mark:
      return {
          Message("{} holds a separator or a line end, and the layout cannot quote one", subject)};
    case Misfit::not_in_encoding:
      return {Message("{} has `{}`, which {} lacks", subject,
                      Datum(first_unencodable(text), is_secret), framing_.encoding)};
    default:
      return {Message("{} does not fit in {}", subject,
                      counted(to.span.width,
                              framing_.units == spec::Units::bytes ? "byte" : "position")),
              to.type == spec::ColumnType::text && !reformat.from().is_number() &&
                      to.padding != spec::Padding::none && !to.truncates
                  ? may_cut
                  : Message()};
  }
}

}  // namespace flatproof::write
