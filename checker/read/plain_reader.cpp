#include "read/plain_reader.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "read/encoding.hpp"
#include "value/text.hpp"

namespace flatproof::read {
namespace {

using spec::Framing;
using spec::LineEnd;

class Reader {
 public:
  Reader(std::string_view text, bool is_last, const Framing& framing, PlainRow& row)
      : text_(text), is_last_(is_last), framing_(framing), row_(row) {
    row_.damage = Damage::none;
    row_.lines = 1;
    row_.fields.clear();
    row_.values.clear();
  }

  bool line() {
    while (!at_row_end()) ++at_;
    return finish();
  }

  bool by_length() {
    std::uint32_t units = 0;
    while (units < framing_.row_length && at_ < text_.size()) {
      const bool usual = to_byte(text_[at_]) < 0x80 && framing_.units == spec::Units::characters;
      const std::string_view character = usual ? rest().substr(0, 1) : first_characters(rest(), 1);
      units += usual ? 1 : units_of(character, framing_);
      at_ += character.size();
    }
    // The last character may be only the first bytes of one.
    if (!is_last_ && text_.size() - at_ < 4) return false;
    row_.size = row_.extent = at_;
    if (units < framing_.row_length) {
      row_.size = text_.substr(0, at_).find_last_not_of("\r\n") + 1;  // An editor's last line end.
    }
    return true;
  }

  bool delimited() {
    for (const char c : {'\n', '\r', framing_.custom_line_end[0], framing_.separator[0],
                         framing_.quote.value_or(0), framing_.escape.value_or(0)}) {
      special_[to_byte(c)] = true;
    }
    for (bool continues = false;;) {
      skip_padding();
      const std::size_t begin = at_;
      const std::size_t value_begin = row_.values.size();
      if (at_quote() && !quoted_part()) return false;
      const std::size_t quoted_end = row_.values.size();
      unquoted_part();
      while (framing_.trims && row_.values.size() > quoted_end && row_.values.back() == ' ')
        row_.values.pop_back();
      row_.fields.push_back({begin, at_, row_.values.size(), std::exchange(continues, false)});
      if (!at_row_end() && !at_next_row()) {
        at_ += framing_.separator.size();
        continue;
      }
      const std::optional<std::size_t> resumed = resumption();
      if (!resumed) return false;
      drop_end_mark(value_begin, *resumed == 0);
      if (*resumed == 0) return finish();
      at_ = *resumed;
      continues = true;
    }
  }

 private:
  [[nodiscard]] std::string_view rest() const { return text_.substr(at_); }
  [[nodiscard]] bool at_quote() const { return at_ < text_.size() && text_[at_] == framing_.quote; }
  [[nodiscard]] bool at_row_end() const {
    return at_ == text_.size() || line_end_size(rest(), framing_) > 0;
  }
  [[nodiscard]] bool at_field_end() const {
    return at_row_end() || at_next_row() ||
           (text_[at_] == framing_.separator[0] && rest().starts_with(framing_.separator));
  }

  [[nodiscard]] bool starts_row(std::string_view text) const {
    return std::ranges::any_of(framing_.row_starts,
                               [&](auto& start) { return text.starts_with(start); });
  }

  /// Whether another row starts here, after an end mark on the same line.
  [[nodiscard]] bool at_next_row() const {
    if (framing_.row_starts.empty() || framing_.row_end_mark.empty() || !starts_row(rest()))
      return false;
    return text_.substr(0, text_.find_last_not_of(' ', at_ - 1) + 1)
               .ends_with(framing_.row_end_mark) &&
           at_ > 0;
  }

  /// At the end of a line: where the row goes on, or 0 if it does not. Nothing if it is too soon to
  /// say.
  [[nodiscard]] std::optional<std::size_t> resumption() const {
    constexpr std::size_t kLongestMarker = 16;
    if ((framing_.continuation.empty() && framing_.row_starts.empty()) || !at_row_end()) return 0;
    std::size_t at = at_;
    while (const std::size_t size = line_end_size(text_.substr(at), framing_)) at += size;
    const std::string_view next = text_.substr(at);
    if (!is_last_ && next.size() < kLongestMarker + framing_.continuation.size())
      return std::nullopt;
    if (!framing_.continuation.empty() && next.starts_with(framing_.continuation))
      return at + framing_.continuation.size();
    return next.empty() || framing_.row_starts.empty() || starts_row(next) || next[0] == '\x1A'
               ? 0
               : at;
  }

  /// Spaces after the mark pad the line. With no mark they are text, if the text goes on.
  void drop_end_mark(std::size_t value_begin, bool ends_row) {
    const std::string& mark = framing_.row_end_mark;
    if (mark.empty()) return;
    std::string_view value = std::string_view(row_.values).substr(value_begin);
    value = value.substr(0, value.find_last_not_of(' ') + 1);
    if (value.ends_with(mark)) {
      value.remove_suffix(mark.size());
    } else if (!ends_row) {
      return;
    }
    PlainRow::Field& field = row_.fields.back();
    field.end -= field.value_end - value_begin - value.size();
    row_.values.resize(field.value_end = value_begin + value.size());
  }

  void note(Damage damage, std::size_t at) {
    if (row_.damage != Damage::none && damage != Damage::unclosed_quote) return;
    row_.damage = damage;
    row_.damage_at = at;
  }

  /// Moves a character to the value; after an escape, the mark or line end that it protects.
  /// An escape that protects nothing is kept, so that `C:\dir` loses no character.
  void take() {
    std::size_t size = 1;
    if (text_[at_] == framing_.escape) {
      const std::string_view next = text_.substr(at_ + 1);
      if (next.empty()) note(Damage::dangling_escape, at_);
      if (next.starts_with(framing_.separator)) {
        size = framing_.separator.size();
        ++at_;
      } else if (line_end_size(next, framing_) > 0) {
        size = line_end_size(next, framing_);
        ++at_;
      } else if (!next.empty() && (next[0] == framing_.quote || next[0] == framing_.escape)) {
        ++at_;
      }
    }
    for (; size > 0; --size) row_.values += text_[at_++];
  }

  /// Moves a run of characters that mean nothing special to the value.
  void take_ordinary() {
    if (!framing_.row_starts.empty()) return;  // A row may start at any character.
    const std::size_t start = at_;
    std::size_t end = start;
    while (end < text_.size() && !special_[to_byte(text_[end])]) ++end;
    row_.values.append(text_, start, end - start);
    at_ = end;
  }

  /// Moves at least one character to the value, and goes on up to a quote that is not doubled.
  void take_up_to_quote() {
    const char quote = *framing_.quote;
    const char* const text = text_.data();
    const std::size_t end = std::min(text_.size(), std::max(at_, spec::kLongestRow) + 1);
    std::size_t size = row_.values.size();
    row_.values.resize_and_overwrite(size + end - at_, [&](char* values, std::size_t /*room*/) {
      std::size_t at = at_;
      for (values[size++] = text[at++]; at < end; values[size++] = text[at++]) {
        if (text[at] != quote) continue;
        if (at + 1 == end || text[at + 1] != quote) break;
        ++at;
      }
      at_ = at;
      return size;
    });
  }

  void skip_padding() {
    while (framing_.trims && rest().starts_with(' ') && !at_field_end()) ++at_;
  }

  void unquoted_part() {
    for (take_ordinary(); !at_field_end(); take_ordinary()) {
      if (at_quote()) note(Damage::stray_quote, at_);
      take();
    }
  }

  /// False if it needs more text.
  bool quoted_part() {
    const std::size_t opening = at_++;
    const std::size_t value_begin = row_.values.size();
    bool closed = false;
    while (at_ < text_.size() && at_ <= spec::kLongestRow) {
      if (at_quote()) {
        ++at_;
        closed = framing_.escape.has_value() || !at_quote();
      }
      if (closed) break;
      if (framing_.escape) {
        take();
        take_ordinary();
      } else {
        take_up_to_quote();
      }
    }
    const std::size_t closing = at_ - 1;
    if (closed) skip_padding();
    if (!is_last_ && at_ <= spec::kLongestRow && text_.size() - at_ < longest_mark()) return false;
    if (closed && at_field_end()) return true;

    const std::string_view quoted = text_.substr(opening, at_ - opening);
    if (closed && count_line_ends(quoted, framing_) == 0) {
      note(Damage::text_after_quote, closing);
      return true;
    }
    // The quote that "closed" it on a later line is most likely the opening of a sound field.
    note(Damage::unclosed_quote, opening);
    row_.values.resize(value_begin);
    for (at_ = opening; !at_row_end(); ++at_) row_.values += text_[at_];
    return true;
  }

  [[nodiscard]] std::size_t longest_mark() const {
    return std::max({std::size_t{1}, framing_.separator.size(), framing_.custom_line_end.size()});
  }

  bool finish() {
    // A CR that ends the text may be half of a CRLF.
    if (!is_last_ && (rest().empty() || (rest() == "\r" && framing_.line_end == LineEnd::usual))) {
      return false;
    }
    row_.size = at_;
    row_.extent = at_ + line_end_size(rest(), framing_);
    row_.lines = count_line_ends(text_.substr(0, at_), framing_) + (at_row_end() ? 1 : 0);
    return true;
  }

  std::string_view text_;
  bool is_last_;
  const Framing& framing_;
  PlainRow& row_;
  std::size_t at_ = 0;
  std::array<bool, 256> special_{};
};

}  // namespace

bool read_plainly(std::string_view text, bool is_last, const Framing& framing, PlainRow& row) {
  constexpr std::size_t kLongLine = 1U << 20U;
  // Listing the fields of a long line that has not ended would take many times its size.
  if (!is_last && text.size() > kLongLine && framing.line_end == LineEnd::usual &&
      framing.row_starts.empty() &&
      std::ranges::none_of(text, [](char c) { return c == '\n' || c == '\r'; }))
    return false;
  Reader reader(text, is_last, framing, row);
  if (framing.line_end == LineEnd::none) return reader.by_length();
  const bool is_comment = !framing.comment.empty() && text.starts_with(framing.comment);
  return framing.format == spec::Format::fixed || is_comment ? reader.line() : reader.delimited();
}

std::size_t line_end_size(std::string_view text, const Framing& framing) {
  if (framing.line_end != LineEnd::usual) {
    return text.starts_with(framing.custom_line_end) ? framing.custom_line_end.size() : 0;
  }
  if (text.empty() || (text[0] != '\n' && text[0] != '\r')) return 0;
  return text.starts_with("\r\n") ? 2 : 1;
}

std::uint32_t count_line_ends(std::string_view text, const Framing& framing) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  if (framing.line_end == LineEnd::usual && text.find('\n') == kNowhere &&
      text.find('\r') == kNowhere)
    return 0;
  std::uint32_t count = 0;
  while (!text.empty()) {
    const std::size_t size = line_end_size(text, framing);
    count += size > 0 ? 1 : 0;
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return count;
}

std::uint32_t units_of(std::string_view character, const Framing& framing) {
  if (framing.units == spec::Units::characters) return 1;
  return framing.encoding == "utf-8" ? to_u32(character.size())
                                     : encoded_size(character, framing.encoding);
}

}  // namespace flatproof::read
