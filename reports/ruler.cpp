#include "reports/ruler.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>

#include "value/text.hpp"
#include "wsdl/xml.hpp"

namespace flatproof::reports {
namespace {

constexpr std::size_t kWidestCell = 90;
constexpr std::size_t kColours = 4;

/// "....+...10", from `begin` up to `end`.
std::string scale_of(std::size_t begin, std::size_t end) {
  std::string scale;
  for (std::size_t position = begin + 1; position <= end; ++position) {
    const std::size_t to_ten = (10 - position % 10) % 10;
    const std::string label = std::to_string(position + to_ten);
    // A part of a number would read as another number.
    const bool is_whole = position + to_ten <= end && position + to_ten - label.size() >= begin;
    const char tick = position % 5 == 0 ? '+' : '.';
    scale += is_whole && to_ten < label.size() ? label[label.size() - 1 - to_ten] : tick;
  }
  return scale;
}

std::string_view as_shown(std::string_view character) {
  return printable(character) == character ? character : "\uFFFD";
}

bool is_wide(std::string_view character) { return display_width(as_shown(character)) > 1; }

/// Outside ASCII a browser may take a character from another font, join it to its neighbour or
/// write it from right to left. In a box of its own it stays under its tick.
std::string boxed(std::string_view html, bool wide) {
  return fmt::format("<bdi{}>{}</bdi>", wide ? R"( class="wide")" : "", html);
}

/// Each tick is as wide as its character of `text`.
std::string scale_over(std::string_view text, std::size_t begin, std::size_t end) {
  std::string html;
  for (const char tick : scale_of(begin, end)) {
    const std::string_view character = first_characters(text, 1);
    text.remove_prefix(character.size());
    html += is_wide(character) ? boxed({&tick, 1}, true) : std::string(1, tick);
  }
  return html;
}

class Ruler {
 public:
  explicit Ruler(const Excerpt& excerpt)
      : line_(excerpt.before.text(Reveal::values) + excerpt.marked.text(Reveal::values) +
              excerpt.after.text(Reveal::values)),
        rest_(line_),
        mark_begin_(count_characters(excerpt.before.text(Reveal::values))),
        mark_end_(mark_begin_ + count_characters(excerpt.marked.text(Reveal::values))),
        size_(count_characters(line_)) {
    for (const Excerpt::Column& column : excerpt.columns) {
      add_unnamed(column.begin);
      add_cell(column.end, column.name);
    }
    add_unnamed(size_);
  }

  [[nodiscard]] const std::string& html() const { return html_; }

 private:
  void add_unnamed(std::size_t end) {
    if (at_ < end) add_cell(end, {});
  }

  void skip_to(std::size_t end) {
    rest_.remove_prefix(first_characters(rest_, end - at_).size());
    at_ = end;
  }

  /// One character takes one place, even a space or one that cannot be shown.
  std::string text_to(std::size_t end) {
    std::string text;
    for (bool is_marked = false; at_ < end; skip_to(at_ + 1)) {
      if (!is_marked && at_ >= mark_begin_ && at_ < mark_end_) {
        text += "<mark>";
        is_marked = true;
      }
      const std::string_view character = as_shown(first_characters(rest_, 1));
      if (character == " ") {
        text += "<i>·</i>";
      } else {
        text += is_ascii(character) ? in_html(character)
                                    : boxed(in_html(character), is_wide(character));
      }
      if (is_marked && at_ + 1 == std::min(mark_end_, end)) {
        text += "</mark>";
        is_marked = false;
      }
    }
    return absl::StrReplaceAll(text, {{"</i><i>", ""}});
  }

  /// Of a very wide one, the part at the mark.
  void add_cell(std::size_t end, const std::string& name) {
    const std::size_t begin = at_;
    const bool has_mark = begin == end ? begin == mark_begin_ && mark_begin_ == mark_end_
                                       : begin < mark_end_ && mark_begin_ < end;
    if (end - begin > kWidestCell && has_mark && mark_begin_ > begin + kWidestCell / 2)
      skip_to(std::min(mark_begin_ - kWidestCell / 2, end - kWidestCell));
    const std::size_t first = at_;
    const std::size_t last = std::min(end, first + kWidestCell);
    const std::string scale = scale_over(rest_, first, last);
    const std::string text = text_to(last);
    skip_to(end);

    std::string range = begin == end ? "empty" : std::to_string(begin + 1);
    if (end > begin + 1)
      range += fmt::format("–{}{}", end, last - first < end - begin ? ", in part" : "");
    html_ += fmt::format(
        R"(<div class="cell {}{}"><span class="scale" aria-hidden="true">{}</span><span class="text">{}</span><span class="name">{}</span></div>)",
        name.empty() ? "between" : fmt::format("c{}", named_++ % kColours),
        has_mark && !name.empty() ? " at" : "", scale, text,
        name.empty() ? "" : fmt::format("{}<br>{}", in_html(name), range));
  }

  std::string line_;
  std::string_view rest_;  // from `at_` on
  std::size_t mark_begin_;
  std::size_t mark_end_;
  std::size_t size_;
  std::size_t at_ = 0;
  std::size_t named_ = 0;
  std::string html_;
};

}  // namespace

std::string in_html(std::string_view text) {
  std::string out;
  wsdl::append_escaped(out, printable(text));
  return out;
}

std::string ruler_of(const Excerpt& excerpt) {
  return R"(<div class="ruler">)" + Ruler(excerpt).html() + "</div>\n";
}

}  // namespace flatproof::reports
