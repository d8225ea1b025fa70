#include "read/document.hpp"

#include <fmt/core.h>

#include "checks/codes.hpp"
#include "read/encoding.hpp"
#include "read/plain_reader.hpp"
#include "read/signature.hpp"
#include "value/text.hpp"

namespace flatproof::read {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

Document::Document(std::unique_ptr<Source> source, std::string name, spec::Framing framing)
    : name_(std::move(name)), framing_(std::move(framing)), raw_(std::move(source)) {
  refuse_binary(raw_.peek(kSignatureSize), name_, framing_);
  if (auto wording = other_encoding(raw_.peek(kSignatureSize), framing_)) {
    wrong_encoding_ = {&codes::kEncoding, Severity::error, 1, std::move(*wording)};
    return;
  }
  if (framing_.encoding != "utf-8") decoded_.emplace(decode(raw_, framing_.encoding));
  if (text().peek(kByteOrderMark.size()) == kByteOrderMark) skip(kByteOrderMark.size(), 0);
  skip_titles();
  if (framing_.line_end == spec::LineEnd::none) settle_line_end();
}

void Document::skip(std::size_t bytes, std::uint64_t lines) {
  preamble_ += text().peek(bytes);
  text().skip(bytes);
  line_ += lines;
}

void Document::skip_titles() {
  // A title is not a row: a quote in it means nothing.
  spec::Framing lines = framing_;
  lines.format = spec::Format::fixed;
  if (lines.line_end == spec::LineEnd::none) lines.line_end = spec::LineEnd::usual;
  PlainRow title;
  for (std::size_t size = kSignatureSize; line_ <= framing_.skip_lines;) {
    const std::string_view head = text().peek(size);
    if (head.empty()) return;
    if (read_plainly(head, head.size() < size, lines, title)) {
      skip(title.extent, 1);
    } else if (4 * size > 2 * spec::kLongestRow) {
      throw Error(fmt::format("{}:{}: the line to skip is too long to be a title", name_, line_));
    } else {
      size *= 4;
    }
  }
}

/// The file has line ends after all if its first two rows each end in one, near where they should.
void Document::settle_line_end() {
  const std::size_t reach = framing_.row_length + framing_.row_length / 2 + 1;
  std::string_view head = text().peek(8 * reach + 8);
  for (int row = 0; row < 2; ++row) {
    const std::size_t end = first_characters(head, reach).find_first_of("\r\n");
    if (end == std::string_view::npos && (row == 0 || count_characters(head) >= reach)) return;
    head.remove_prefix(std::min(head.find_first_not_of("\r\n", end), head.size()));
  }
  framing_.line_end = spec::LineEnd::usual;
}

}  // namespace flatproof::read
