#include "infer/sample.hpp"

#include <algorithm>

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "infer/rows.hpp"
#include "read/encoding.hpp"
#include "read/signature.hpp"
#include "value/text.hpp"

namespace flatproof::infer {
namespace {

constexpr std::uint64_t kLargestWhole = 2U << 20U;
constexpr std::uint64_t kHeadSize = 512U << 10U;
constexpr std::uint64_t kWindowSize = 32U << 10U;
constexpr std::uint64_t kWindows = 16;
constexpr std::string_view kNextLine = "\xC2\x85";  // what ends a mainframe's lines

std::string bytes_at(const Sample& sample, std::uint64_t offset, std::uint64_t size) {
  std::string bytes(std::min(size, sample.size - offset), '\0');
  bytes.resize(sample.open(offset)->read(bytes));
  return bytes;
}

std::string decoded(const std::string& bytes, const std::string& encoding) {
  if (encoding == "utf-8") return bytes;
  read::Input raw(read::open_memory(bytes));
  return read_all(*read::decode(raw, encoding));
}

/// The windows as they are stored. Each starts at a multiple of `step`, and the last ends the file.
Names raw_windows(const Sample& sample, std::uint64_t step, std::uint64_t longest_row) {
  if (sample.size <= kLargestWhole + kWindows * 8 * longest_row)
    return {bytes_at(sample, 0, sample.size)};
  const std::uint64_t head = (kHeadSize + 4 * longest_row) / step * step;
  const std::uint64_t size = (kWindowSize + 4 * longest_row) / step * step + step;
  Names windows{bytes_at(sample, 0, head)};
  for (std::uint64_t i = 1; i <= kWindows; ++i) {
    const std::uint64_t offset = (head + (sample.size - head) * i / kWindows - size) / step * step;
    windows.push_back(bytes_at(sample, offset, i == kWindows ? sample.size : size));
  }
  return windows;
}

void keep_whole_lines(std::string& text, bool is_first, bool is_last) {
  if (!is_last) text.erase(text.find_last_of("\r\n") + 1);
  if (!is_first) text.erase(0, text.find_first_not_of("\r\n", text.find_first_of("\r\n")));
}

std::string with_line_ends(std::string_view text, std::uint32_t length) {
  std::string lines;
  for (std::string_view row; !(row = first_characters(text, length)).empty();
       text.remove_prefix(row.size()))
    lines.append(row) += '\n';
  return lines;
}

/// The length of the rows that run together in `start`, the start of `size` characters; or 0.
/// Rows of one length are alike at that distance: a digit over a digit, a space over a space.
std::uint32_t unbroken_row_length(std::string_view start, std::uint64_t size) {
  constexpr std::uint32_t kShortest = 10;
  constexpr std::uint32_t kLongest = 4096;
  std::string classes(start.substr(0, 32UZ * kLongest));
  std::ranges::transform(classes, classes.begin(), class_of);
  const auto likeness = [&](std::size_t distance) {
    std::size_t alike = 0;
    for (std::size_t i = distance; i < classes.size(); ++i)
      alike += classes[i] == classes[i - distance] ? 1 : 0;
    return static_cast<double>(alike) / static_cast<double>(classes.size() - distance);
  };
  std::uint32_t best = 0;
  double best_gain = 0.1;
  for (std::uint32_t length = kShortest; length <= kLongest && 3UZ * length <= classes.size();
       ++length) {
    if (size % length != 0) continue;
    // Over what a near miss gives, since long runs of spaces are alike at any distance.
    const double gain = likeness(length) - (likeness(length - 7) + likeness(length + 7)) / 2;
    // A multiple of the length does about as well.
    if (gain > best_gain * (best > 0 && length % best == 0 ? 1.5 : 1)) {
      best = length;
      best_gain = gain;
    }
  }
  return best;
}

/// Sets `line_end`, and returns the size of the first line.
std::size_t settle_line_end(const Sample& sample, std::string_view head, spec::Framing& framing) {
  const std::size_t end = head.find_first_of("\r\n");
  if (end != std::string_view::npos && head.find_first_not_of("\r\n", end) != std::string::npos)
    return end;
  if (const std::size_t next_line = head.find(kNextLine); next_line != std::string_view::npos) {
    framing.line_end = spec::LineEnd::custom;
    framing.custom_line_end = kNextLine;
    return next_line;
  }
  const std::string units = as_units(head.substr(0, end), framing);
  framing.row_length =
      unbroken_row_length(units, sample.size <= kLargestWhole ? units.size() : sample.size);
  if (framing.row_length > 0) framing.line_end = spec::LineEnd::none;
  if (framing.row_length == 0 && sample.size > kLargestWhole)
    throw Error(sample.name + " has no line end in its first 2 MiB, and no rows of one length",
                "if it has an unusual line end, write a layout with `line_end`");
  return framing.row_length;
}

Names windows_in(const Sample& sample, const std::string& head, spec::Framing& framing) {
  const std::size_t first_line = settle_line_end(sample, decoded(head, framing.encoding), framing);
  const bool is_unbroken = framing.line_end == spec::LineEnd::none;
  // Only the byte order mark says which way round a wide encoding is.
  const std::string mark =
      framing.encoding == "utf-16" || framing.encoding == "utf-32" ? head.substr(0, 4) : "";
  Names windows = raw_windows(sample, is_unbroken ? framing.row_length : 4, first_line);
  for (std::string& text : windows) {
    const bool is_first = &text == windows.data();
    if (!is_first) text.insert(0, mark);
    text = decoded(text, framing.encoding);
    if (is_first && text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (framing.line_end == spec::LineEnd::custom)
      text = absl::StrReplaceAll(text, {{framing.custom_line_end, "\n"}});
    if (is_unbroken) {
      text = with_line_ends(text, framing.row_length);
    } else {
      keep_whole_lines(text, is_first, &text == &windows.back());
    }
  }
  return windows;
}

}  // namespace

void assume_windows_encoding(Draft& draft) {
  draft.framing.encoding = "windows-1252";
  draft.doubts.emplace_back("the sample is not UTF-8; windows-1252 is only the usual alternative");
}

Names read_windows(const Sample& sample, Draft& draft) {
  const std::string head = bytes_at(sample, 0, kLargestWhole);
  const std::string_view start = std::string_view(head).substr(0, read::kSignatureSize);
  read::refuse_binary(start, sample.name, draft.framing);
  if (const std::string_view evident = read::evident_encoding(start); !evident.empty())
    draft.framing.encoding = evident;
  if (draft.framing.encoding == "ibm037")
    draft.doubts.emplace_back("the sample is EBCDIC; ibm037 is only its usual code page");

  Names windows = windows_in(sample, head, draft.framing);
  if (draft.framing.encoding == "utf-8" && !std::ranges::all_of(windows, is_utf8)) {
    assume_windows_encoding(draft);
    windows = windows_in(sample, head, draft.framing);
  }
  if (is_blank(windows[0]))
    throw Error(sample.name + " is empty, so there is nothing to draft a layout from");
  draft.has_all_rows = windows.size() == 1;
  return windows;
}

}  // namespace flatproof::infer
