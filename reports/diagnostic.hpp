#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "value/error.hpp"
#include "value/phrase.hpp"

// The pieces of a message in a compiler's style, shared by findings and by mistakes in specs.
namespace flatproof::reports {

enum class Ink : std::uint8_t { red, yellow, green, blue, bold };

/// The text of specs. Each is read once, however many findings quote it.
class SpecLines {
 public:
  /// The line that a place is on; empty if it cannot be shown.
  std::string_view at(const Place& place);

 private:
  std::map<std::string, Names> by_file_;
};

/// Builds one message. All text that it is given is made safe for a terminal.
class Diagnostic {
 public:
  /// `last_line` is the highest line number that it will show, and sets the width of the margin.
  Diagnostic(bool colour, std::uint64_t last_line);

  void headline(Ink ink, std::string_view label, std::string_view message);
  void place(std::string_view file, std::uint64_t line, std::uint64_t position,
             std::string_view about);

  /// A line with carets under `marked`. A long one is cut to a window around the carets.
  void excerpt(std::uint64_t line, std::string_view before, std::string_view marked,
               std::string_view after, std::string_view label);

  /// The line of a spec, with carets under the word at the place.
  void spec_excerpt(const Place& place, SpecLines& lines);

  void note(std::string_view label, std::string_view text);

  /// A note whose lines are kept, one under the other.
  void block(std::string_view label, std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  bool colour_;
  Ink ink_ = Ink::red;
  std::string margin_;
  std::string text_;
};

[[nodiscard]] std::string painted(std::string_view text, Ink ink, bool colour);

/// An error as it is shown to the user, with the line of the spec that it is about.
[[nodiscard]] std::string render(const Error& error, bool colour);

}  // namespace flatproof::reports
