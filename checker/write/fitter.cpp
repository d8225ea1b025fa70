#include "write/fitter.hpp"

#include <algorithm>

#include <absl/container/flat_hash_map.h>

#include "read/encoding.hpp"
#include "value/text.hpp"

namespace flatproof::write {

Fitter::Fitter(const spec::Framing& framing, const Writer& writer)
    : framing_(framing), writer_(writer) {
  if (!framing.quote && !framing.escape)
    marks_ = {"\n", "\r", framing.custom_line_end, framing.separator};
  std::erase(marks_, "");
  for (const std::string& mark : marks_) suspects_[to_byte(mark[0])] = true;
  for (std::size_t byte = 0; byte < suspects_.size() && framing.encoding != "utf-8"; ++byte)
    suspects_[byte] |= byte >= 0x80 ||
                       !read::can_encode(std::string(1, static_cast<char>(byte)), framing.encoding);
}

std::string_view Fitter::first_unencodable(std::string_view text) const {
  thread_local absl::flat_hash_map<std::string, bool> known;
  for (std::string_view character; !text.empty() && framing_.encoding != "utf-8";
       text.remove_prefix(character.size())) {
    character = first_characters(text, 1);
    if (!suspects_[to_byte(character[0])]) continue;
    const auto [entry, is_new] = known.try_emplace(std::string(character) + framing_.encoding);
    if (is_new) entry->second = read::can_encode(character, framing_.encoding);
    if (!entry->second) return character;
  }
  return {};
}

Misfit Fitter::check_characters(std::string_view text, const spec::Column& column) const {
  if (std::ranges::none_of(text, [&](char c) { return suspects_[to_byte(c)]; }))
    return Misfit::none;
  const auto is_in_text = [&](const std::string& mark) {
    return text.find(mark) != std::string_view::npos &&
           !(column.takes_rest && mark == framing_.separator);
  };
  if (std::ranges::any_of(marks_, is_in_text)) return Misfit::has_mark;
  return first_unencodable(text).empty() ? Misfit::none : Misfit::not_in_encoding;
}

Misfit Fitter::fit_width(const spec::Column& column, std::string& text) const {
  const std::uint32_t width = column.span.width;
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

Misfit Fitter::fit(const Reformat& reformat, std::string_view text, std::string& out) const {
  const spec::Column& column = reformat.to();
  if (text.empty() || (may_start_space(text[0]) && is_blank(text) &&
                       (column.span.width > 0 || !reformat.copies()))) {
    out.clear();
    return Misfit::none;
  }
  Misfit misfit = reformat.apply(text, out);
  if (misfit == Misfit::none && column.span.width > 0) misfit = fit_width(column, out);
  if (misfit == Misfit::none) misfit = check_characters(out, column);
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
              to.type == spec::ColumnType::text && !to.truncates ? may_cut : Message()};
  }
}

}  // namespace flatproof::write
