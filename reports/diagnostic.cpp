#include "reports/diagnostic.hpp"

#include <algorithm>
#include <array>

#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include "spec/spec.hpp"
#include "value/text.hpp"

namespace flatproof::reports {
namespace {

constexpr std::size_t kWindow = 124;  // characters; many bank formats have rows of 120
constexpr std::size_t kLongestMark = 70;
constexpr std::string_view kCut = "...";

std::string start_of(std::string_view text, std::size_t count) {
  const std::string_view start = first_characters(text, count);
  return printable(start).append(start.size() < text.size() ? kCut : "");
}

std::string end_of(std::string_view text, std::size_t count) {
  const std::size_t size = count_characters(text);
  if (size <= count) return printable(text);
  return std::string(kCut) + printable(text.substr(first_characters(text, size - count).size()));
}

/// None if it cannot be read again.
Names lines_of(const std::string& file) {
  // A data file given in place of the spec fails as TOML too, and its lines must not be shown.
  if (!file.ends_with(".toml")) return {};
  try {
    return absl::StrSplit(absl::StripPrefix(spec::read_source(file), "\xEF\xBB\xBF"), '\n');
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::string_view SpecLines::at(const Place& place) {
  const auto [entry, is_new] = by_file_.try_emplace(place.file);
  if (is_new) entry->second = lines_of(place.file);
  if (place.line == 0 || place.line > entry->second.size()) return {};
  const std::string_view line = entry->second[place.line - 1];
  return line.substr(0, line.find('\r'));
}

std::string painted(std::string_view text, Ink ink, bool colour) {
  constexpr std::array kCodes{"1;31", "1;33", "1;32", "1;34", "1"};
  if (!colour) return std::string(text);
  return fmt::format("\x1B[{}m{}\x1B[0m", kCodes[static_cast<std::size_t>(ink)], text);
}

Diagnostic::Diagnostic(bool colour, std::uint64_t last_line)
    : colour_(colour), margin_(std::to_string(last_line).size(), ' ') {}

void Diagnostic::headline(Ink ink, std::string_view label, std::string_view message) {
  ink_ = ink;
  text_ +=
      painted(label, ink, colour_) + painted(": " + printable(message), Ink::bold, colour_) + "\n";
}

void Diagnostic::place(std::string_view file, std::uint64_t line, std::uint64_t position,
                       std::string_view about) {
  text_ += margin_ + painted("--> ", Ink::blue, colour_) + printable(file);
  if (line > 0) text_ += fmt::format(":{}", line);
  if (position > 0) text_ += fmt::format(":{}", position);
  if (!about.empty()) text_ += fmt::format(" ({})", printable(about));
  text_ += "\n";
}

void Diagnostic::excerpt(std::uint64_t line, std::string_view before, std::string_view marked,
                         std::string_view after, std::string_view label) {
  after = after.substr(0, after.find_last_not_of(' ') + 1);
  const std::size_t before_size = count_characters(before);
  const std::size_t after_size = count_characters(after);
  const std::size_t around = std::min(before_size + after_size, kWindow - kLongestMark);
  const std::size_t mark_size = std::min(count_characters(marked), kWindow - around);
  const std::size_t room = kWindow - mark_size;
  const std::size_t shown_before = std::min(before_size, room - std::min(after_size, room / 3));

  const std::string left = end_of(before, shown_before);
  const std::string middle = start_of(marked, mark_size);
  const std::string carets(std::max<std::size_t>(display_width(middle), 1), '^');
  std::string shown = left + middle + start_of(after, room - shown_before);
  shown.erase(shown.find_last_not_of(' ') + 1);
  text_ += painted(fmt::format("{:>{}} |", line, margin_.size()), Ink::blue, colour_) + " " +
           shown + "\n";
  text_ += margin_ + painted(" |", Ink::blue, colour_) + std::string(1 + display_width(left), ' ') +
           painted(label.empty() ? carets : carets + " " + printable(label), ink_, colour_) + "\n";
}

void Diagnostic::note(std::string_view label, std::string_view text) {
  if (text.empty()) return;
  text_ += margin_ + painted(" = ", Ink::blue, colour_) + painted(label, Ink::bold, colour_) +
           ": " + printable(text) + "\n";
}

void Diagnostic::block(std::string_view label, std::string_view text) {
  if (text.ends_with('\n')) text.remove_suffix(1);
  note(label, text.substr(0, text.find('\n')));
  while (text.contains('\n')) {
    text.remove_prefix(text.find('\n') + 1);
    text_ += margin_ + std::string(label.size() + 5, ' ') +
             printable(text.substr(0, text.find('\n'))) + "\n";
  }
}

void Diagnostic::spec_excerpt(const Place& place, SpecLines& lines) {
  const std::string_view line = lines.at(place);
  if (line.empty()) return;
  const std::string_view before = first_characters(line, std::max(place.column, 1U) - 1);
  const std::string_view rest = line.substr(before.size());
  std::size_t end = rest.find_first_of(" \t=,.(){}]\"'", 1);
  if (rest.starts_with('"') || rest.starts_with('\'')) end = rest.find(rest[0], 1) + 1;
  if (rest.starts_with('[') || rest.starts_with('{')) end = rest.find_last_of("]}") + 1;
  const std::string_view word = rest.substr(0, end);
  excerpt(place.line, before, word, rest.substr(word.size()), {});
}

std::string render(const Error& error, bool colour) {
  const Place& place = error.place();
  Diagnostic diagnostic(colour, place.line);
  diagnostic.headline(Ink::red, "error", error.what());
  if (!place.file.empty()) diagnostic.place(place.file, place.line, place.column, {});
  SpecLines lines;
  diagnostic.spec_excerpt(place, lines);
  diagnostic.note("help", error.help());
  return diagnostic.text();
}

}  // namespace flatproof::reports
